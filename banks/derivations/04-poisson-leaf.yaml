title: Exact and Newton leaves under Poisson loss
objectives: [derivations, leaves, counts]
difficulty: hard
loss: poisson
places: 3
draw:
  y: integers(1, 9, size=3)
  F: integers(2, 16, size=3) / 10
require: [different(F), abs(v - w) > 0.04, abs(v) < 1]
steps:
  g: derivative(y, F)
  h: hessian(y, F)
  w: -sum(g) / sum(h)
  v: log(sum(y) / sum(exp(F)))
mistakes:
  reversed-sign: {w: -w}
  count-for-hessian: {w: -mean(g)}
  no-log: {v: sum(y) / sum(exp(F))}
  score-for-mean: {v: log(sum(y) / sum(F))}
  wrong-leaf-rule: {v: sum(y - exp(F)) / sum(exp(F))}
statement: The three rows below fall in one leaf. The response $y$ is a count.
table: {y: Count $y$, F: Score $F$}
parts:
  - {answer: g, type: formula, of: [y, F], ask: Derive the gradient $g = \partial \ell / \partial F$.}
  - {answer: h, type: formula, of: [y, F], ask: Derive the Hessian $h = \partial^2 \ell / \partial F^2$.}
  - {answer: w, ask: Find the Newton step $w = -\sum_i g_i / \sum_i h_i$ for this leaf.}
  - answer: v
    type: formula
    of: [y, F]
    ask: Derive the exact constant $v$ that, added to the score of every row in a leaf, minimises their total loss.
    points: 2
    why: >
      The total loss is $\sum_i (e^{F_i + v} - y_i (F_i + v))$. Its slope in $v$ is $e^{v} \sum_i e^{F_i} - \sum_i y_i$,
      which is zero at one point and rises through it.
  - {answer: v, ask: Find $v$ for this leaf.}
