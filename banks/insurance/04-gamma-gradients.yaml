title: Gradients for claim sizes
objectives: [claim-sizes, gradients, second-order]
difficulty: medium
convention: {loss: gamma}
places: 3
draw:
  mu: shuffled([choice(2, 2.5), choice(4, 5), choice(8, 10), choice(20, 25)])
  y: round(mu * integers(3, 22, size=4) / 10, 1)
  F: log(mu)
  lam: choice(0.5, 1, 2)
require:
  - all(abs(y / mu - 1) >= 0.15) and abs(w) >= 0.08
steps:
  g: derivative(y, F)
  h: hessian(y, F)
  w: leaf_weight(g, h, lam)
statement: Four claims fall in one leaf. The table gives each one's size and the model's current mean for it, in thousands of euros.
table: {y: Size $y$, mu: Mean $\mu$}
parts:
  - {answer: g, ask: Find each claim's gradient $g$., points: 2}
  - {answer: h, ask: Find each claim's Hessian $h$., points: 2}
  - {answer: w, ask: 'Find the leaf''s weight, with $\lambda = {{ lam }}$.'}
solution: Only the ratio $y/\mu$ matters. A claim that is twice its mean pulls just as hard whether it is small or large.
