title: A gradient for every row and class
objectives: [multiclass, second-order, gradients]
difficulty: medium
convention: {class_hessian: [plain, doubled]}
places: 3
draw:
  classes: "['bus', 'car', 'van']"
  label: shuffled(classes)
  p_bus: integers(2, 11, size=3) / 20
  p_car: integers(2, 11, size=3) / 20
  p_van: 1 - p_bus - p_car
  P: transpose([p_bus, p_car, p_van])
  w: shuffled(distinct(2, 6, size=3))
require:
  - all(p_van >= 0.1) and different(p_bus)
steps:
  Y: one_hot(label, classes)
  g: softmax_derivative(Y, P)
  g_w: column(w) * g
  h: softmax_hessian(p_bus, 3)
  h_w: weighted(h, w)
  ell: softmax_loss(Y, P)
  J: sum(w * ell)
mistakes:
  ignored-weights: {g_w: g, h_w: h, J: sum(ell), feedback: This counts every row once; multiply each by its weight.}
symbols: {Y: y, P: p, g_w: 'g^{\text{w}}', h_w: 'h^{\text{w}}'}
notes: {g_w: Multiply each row of $g$ by that row's weight.}
statement: >
  A toll camera sorts vehicles into $K = 3$ classes. The table gives three vehicles' true classes and the model's
  probabilities. Some errors cost more than others, so each row's loss $\ell$ is multiplied by a weight $w$.
table: {label: Class, w: Weight $w$, p_bus: '$p_{\text{bus}}$', p_car: '$p_{\text{car}}$', p_van: '$p_{\text{van}}$'}
parts:
  - answer: g_w
    type: matrix
    ask: Find the weighted gradient $g^{\text{w}} = w \, \partial \ell / \partial F_k$ for each row and class.
    labels: [row 1, row 2, row 3]
    columns: [bus, car, van]
    points: 3
  - {answer: h_w, ask: 'Each row has a Hessian $h$ for the score of the class bus. Find the weighted ones, $h^{\text{w}} = w h$.', points: 2}
  - {answer: J, ask: Find the sum $J$ of the three weighted losses., points: 2}
solution: Each row's gradients add up to zero, and only its own class's is negative. A round fits one tree to each column.
