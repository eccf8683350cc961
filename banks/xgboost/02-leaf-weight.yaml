title: How λ shrinks a leaf
objectives: [second-order, regularisation, leaves]
difficulty: easy
draw:
  F: integers(10, 30, size=3)
  y: F + choice(1, -1) * integers(1, 9, size=3)
  lam: choice(1, 2, 3)
require:
  - sum(y - F) % 3 == 0
steps:
  g: derivative(y, F)
  h: hessian(y, F)
  w0: leaf_weight(g, h, 0)
  w: leaf_weight(g, h, lam)
statement: These three flats fall in one leaf of a second-order tree. Rents are in hundreds of dollars.
table: {y: Rent $y$, F: Prediction $F$}
parts:
  - {answer: g, ask: Find each row's gradient $g$.}
  - {answer: w0, ask: 'Find the leaf''s weight with $\lambda = 0$.'}
  - {answer: w, ask: 'Find it with $\lambda = {{ lam }}$.'}
solution: With no penalty the weight is the mean residual. The penalty acts like extra rows with no residual, so it shrinks small leaves most.
