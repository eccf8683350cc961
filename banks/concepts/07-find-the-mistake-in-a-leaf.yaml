title: Find the mistake in a second-order round
objectives: [second-order, leaves]
difficulty: hard
plant: true
draw:
  x: distinct(1, 9, size=4)
  F: integers(12, 30)
  y: F + choice(1, -1) * join(integers(1, 9, size=2), -integers(1, 9, size=2))
  h: 1
  t: (x[1] + x[2]) / 2
  lam: choice(2, 3)
  nu: choice(0.2, 0.4)
steps:
  g: derivative(y, F)
  w: leaf_weights(x, g, h, t, lam)
  F_new: update(F, w, nu)
statement: >
  Every row is predicted at $F = {{ F }}$ and has the Hessian $h = {{ h }}$. A student split at $x = {{ t }}$ with
  $\lambda = {{ lam }}$ and $\nu = {{ nu }}$, and worked out the gradients, the left and right leaf weights, and
  the new prediction in each leaf. The solution below has one mistake, and the lines after it follow on correctly.
table: {x: Feature $x$, y: Response $y$}
parts:
  - {answer: planted_step, ask: 'Which is the first wrong line?'}
  - {answer: planted_mistake, ask: 'What went wrong in it?'}
  - {answer: F_new, ask: Find the right new predictions., labels: [left, right]}
