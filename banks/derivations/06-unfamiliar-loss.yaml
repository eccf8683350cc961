title: Derive, then apply, for an unfamiliar loss
objectives: [derivations, gradients, updates]
difficulty: medium
loss: exp(a*(y - F)) - a*(y - F) - 1
convention: {leaves: newton}
places: 3
draw:
  a: choice(0.4, 0.5, 0.6, 0.8)
  y: integers(5, 30, size=3)
  F: y - shuffled([integers(1, 3), -integers(1, 3), nonzero(-3, 3)])
  nu: choice(0.2, 0.4, 0.5)
require: [different(y - F)]
steps:
  r_tilde: negative_gradient(y, F)
  h: hessian(y, F)
  v: leaf_value(y, F)
  F_new: update(F, v, nu)
statement: >
  A shop forecasts its demand $y$ by $F$. Running out costs more than overstocking, so it uses the loss below. The three
  rows fall in one leaf, and $\nu = {{ nu }}$.
table: {y: Demand $y$, F: Forecast $F$}
parts:
  - {answer: r_tilde, type: formula, of: [y, F], ask: 'Derive the pseudo-residual $\tilde{r} = -\partial \ell / \partial F$.', points: 2}
  - {answer: h, type: formula, of: [y, F], ask: Derive the Hessian $h = \partial^2 \ell / \partial F^2$., points: 2}
  - {answer: v, ask: 'Find the leaf''s value, before the learning rate is applied.', points: 2}
  - {answer: F_new, ask: Find the new forecasts.}
