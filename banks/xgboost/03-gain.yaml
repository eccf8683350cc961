title: The gain of a split
objectives: [second-order, splits]
difficulty: medium
convention: {gain: [full, half]}
draw:
  x: distinct(1, 12, size=4)
  g: choice(1, -1) * join(integers(1, 7, size=2), -integers(1, 7, size=2))
  h: [1, 1, 1, 1]
  t: (x[1] + x[2]) / 2
  lam: choice(1, 2)
require:
  - sum(g) != 0
steps:
  w: leaf_weights(x, g, h, t, lam)
  gain: split_gain(x, g, h, t, lam)
statement: >
  A node of a model of claim costs holds these rows. Consider splitting the car's age at ${{ t }}$, with $\lambda = {{ lam }}$.
table: {x: Age $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: w, ask: Find the two leaf weights., labels: [left, right], points: 2}
  - {answer: gain, ask: Find the split's gain., points: 2}
solution: Gradients of one sign add up and score highly. Mixed signs cancel, which is why the sum is squared and not each term.
