title: One class's tree in XGBoost
objectives: [multiclass, second-order]
difficulty: medium
convention: {class_hessian: doubled}
places: 3
draw:
  x: distinct(1, 14, size=5)
  label: "shuffled(join('cod', 'cod', 'hake', 'sole', choice('cod', 'hake', 'sole')))"
  p: integers(1, 8, size=5) / 10
  left: integers(2, 3)
  t: (x[left - 1] + x[left]) / 2
  lam: choice(0.5, 1, 2)
require:
  - gain >= 0.2 and all(abs(w) >= 0.05)
steps:
  y: one_hot(label, 'cod')
  g: softmax_derivative(y, p)
  h: softmax_hessian(p, 3)
  w: leaf_weights(x, g, h, t, lam)
  gain: split_gain(x, g, h, t, lam)
statement: >
  XGBoost is learning to tell cod, hake and sole apart by their length. It is now growing this round's tree for the
  class cod, whose current probability $p$ is given for each row. It tries the threshold ${{ t }}$, with $\lambda = {{ lam }}$.
table: {x: Length $x$, label: Class, p: Probability of cod $p$}
parts:
  - {answer: g, ask: Find each row's gradient $g = \partial \ell / \partial F_k$ for the score of cod.}
  - {answer: h, ask: Find each row's Hessian $h$ for that score.}
  - {answer: w, ask: Find the leaf weights., labels: [left, right], points: 2}
  - {answer: gain, ask: Find the split's gain., points: 2}
solution: To this tree, hake and sole are alike. Once $g$ and $h$ are known, the tree is grown as for any other loss.
