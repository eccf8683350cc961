title: Totals that are mostly zero
objectives: [claim-sizes, gradients, second-order]
difficulty: hard
convention: {loss: tweedie, power: 1.5}
places: 3
draw:
  root: shuffled([choice(0.5, 1), 2, choice(2.5, 4), choice(1, 5)])
  mu: root**2
  y: shuffled([0, 0, integers(2, 12), integers(8, 40)])
  F: log(mu)
  lam: choice(0.5, 1, 2)
require:
  - different(mu) and all(y != mu) and all(y <= 12 * mu) and 0.1 <= abs(w) <= 1.5
steps:
  g: derivative(y, F)
  h: hessian(y, F)
  w: leaf_weight(g, h, lam)
statement: >
  Four policies fall in one leaf. The response is a policy's total claims in a year, in hundreds of euros, and is often
  zero. The table also gives the model's current mean for each.
table: {y: Total $y$, mu: Mean $\mu$}
parts:
  - {answer: g, ask: Find each policy's gradient $g$., points: 2}
  - {answer: h, ask: Find each policy's Hessian $h$., points: 2}
  - {answer: w, ask: 'Find the leaf''s weight, with $\lambda = {{ lam }}$.'}
solution: >
  Since $\partial \mu / \partial F = \mu$, differentiating a power of $\mu$ only brings its exponent down. A policy with no
  claim still has a gradient and a Hessian above zero. Under Gamma loss its Hessian would be zero.
