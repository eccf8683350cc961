title: Deriving the gradient and Hessian of log loss
objectives: [derivations, gradients, classification]
difficulty: medium
loss: log
places: 3
draw:
  y: shuffled(join([0, 1], choice(0, 1)))
  F: nonzero(-25, 25, size=3) / 10
require: [different(abs(F))]
steps:
  p: probability(F)
  g: derivative(y, F)
  h: hessian(y, F)
statement: A classifier gives each row a score $F$. The label $y$ is 0 or 1.
table: {y: Label $y$, F: Score $F$}
parts:
  - answer: g
    type: formula
    of: [y, F, p]
    key: p - y
    ask: Derive the gradient $g = \partial \ell / \partial F$.
    points: 2
    why: >
      The loss depends on $F$ through $p$. Here $\partial \ell / \partial p = -y/p + (1 - y)/(1 - p)$, which is
      $(p - y)/(p(1 - p))$, and $\partial p / \partial F = p(1 - p)$. The chain rule multiplies them.
  - answer: h
    type: formula
    of: [y, F, p]
    key: p*(1 - p)
    ask: Derive the Hessian $h = \partial^2 \ell / \partial F^2$.
    points: 2
    why: In $g = p - y$ only $p$ depends on $F$, so $h = \partial p / \partial F$.
  - {answer: g, ask: Find $g$ for each row.}
  - {answer: h, ask: Find $h$ for each row.}
