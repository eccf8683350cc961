title: Find the mistake in a second-order split
objectives: [second-order, splits]
difficulty: hard
plant: true
draw:
  x: distinct(1, 9, size=4)
  F: integers(12, 30)
  y: F + choice(1, -1) * join(integers(1, 7, size=2), -integers(1, 7, size=2))
  h: 1
  t: (x[1] + x[2]) / 2
  lam: choice(1, 2)
require:
  - sum(y - F) != 0
steps:
  g: derivative(y, F)
  w: leaf_weights(x, g, h, t, lam)
  gain: split_gain(x, g, h, t, lam)
statement: >
  Every row is predicted at $F = {{ F }}$ and has the Hessian $h = {{ h }}$. A student worked out the gradients,
  then the left and right leaf weights and the gain of a split at ${{ t }}$, with $\lambda = {{ lam }}$.
  The solution below has one mistake, and the lines after it follow on correctly.
table: {x: Feature $x$, y: Response $y$}
parts:
  - {answer: planted_step, ask: 'Which is the first wrong line?'}
  - {answer: planted_mistake, ask: 'What went wrong in it?'}
  - {answer: gain, ask: Find the right value of the gain.}
