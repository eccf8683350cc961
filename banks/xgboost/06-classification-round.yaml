title: A second-order round of classification
objectives: [second-order, classification, updates]
difficulty: hard
convention: {loss: log}
places: 3
draw:
  x: distinct(1, 14, size=7)
  y: shuffled(join([0, 0, 1, 1], choice(0, 1, size=3)))
  F0: 0
  k: integers(3, 4)
  t: (x[k - 1] + x[k]) / 2
  lam: choice(0.25, 0.5, 1, 1.25)
  nu: choice(0.3, 0.5)
require:
  - w[0] * w[1] < 0
steps:
  g: derivative(y, F0)
  h: hessian(y, F0)
  w: leaf_weights(x, g, h, t, lam)
  F1: update(F0, w, nu)
  p: probability(F1)
symbols: {p: p_1}
statement: >
  Predict whether a machine fails ($y = 1$) from its age. Every score starts at $F_0 = {{ F0 }}$. One stump with
  threshold ${{ t }}$ is added, with $\lambda = {{ lam }}$ and learning rate $\nu = {{ nu }}$.
table: {x: Age $x$, y: Failed $y$}
parts:
  - {answer: g, ask: Find each row's gradient $g$.}
  - {answer: w, ask: 'Find the leaf weights, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: p, ask: Find the probability of failure on each side of the threshold after this round., labels: [left, right], points: 2}
