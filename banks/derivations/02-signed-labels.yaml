title: Log loss with labels of +1 and −1
objectives: [derivations, gradients, classification]
difficulty: medium
loss: log(1 + exp(-y*F))
places: 3
draw:
  y: shuffled(join([-1, 1], choice(-1, 1)))
  F: nonzero(-20, 20, size=3) / 10
  lam: choice(0.5, 1, 1.5, 2)
require: [different(abs(F)), abs(w) > 0.05]
steps:
  g: derivative(y, F)
  h: hessian(y, F)
  w: leaf_weight(g, h, lam)
statement: The three rows below fall in one leaf. Each label $y$ is $+1$ or $-1$, and $\lambda = {{ lam }}$.
table: {y: Label $y$, F: Score $F$}
parts:
  - {answer: g, type: formula, of: [y, F], ask: Derive the gradient $g = \partial \ell / \partial F$., points: 2}
  - {answer: h, type: formula, of: [y, F], ask: Derive the Hessian $h = \partial^2 \ell / \partial F^2$., points: 2}
  - {answer: g, ask: Find $g$ for each row.}
  - {answer: w, ask: Find the leaf weight.}
