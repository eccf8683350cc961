title: Gradients and Hessians
objectives: [second-order, gradients, classification]
difficulty: easy
convention: {loss: log}
places: 3
draw:
  y: shuffled([0, 1, choice(0, 1), choice(0, 1)])
  p: choice(0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, size=4)
  F: log(p / (1 - p))
require:
  - different(p)
steps:
  g: derivative(y, F)
  h: hessian(y, F)
statement: >
  A loan model currently gives each borrower the probability of default $p$. The label is 1 for a default.
  Derivatives are taken with respect to the score $F$.
table: {y: Default $y$, p: Probability $p$}
parts:
  - {answer: g, ask: 'Find each row''s gradient $g = \partial \ell / \partial F$.', points: 2}
  - {answer: h, ask: 'Find each row''s Hessian $h = \partial^2 \ell / \partial F^2$.', points: 2}
solution: The Hessian is largest where the model is least sure, so those rows carry the most weight in a leaf.
