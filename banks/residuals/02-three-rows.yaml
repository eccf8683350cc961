title: Residuals and loss of a small portfolio
objectives: [residuals, loss]
difficulty: easy
draw:
  y: integers(8, 40, size=3)
  F: y - nonzero(-6, 6, size=3)
require:
  - any(y > F) and any(y < F)
steps:
  r: residuals(y, F)
  g: derivative(y, F)
  J: squared_loss(r)
statement: An insurer compares last year's claim costs, in thousands of dollars, with its model's predictions.
table: {y: Cost $y$, F: Prediction $F$}
parts:
  - {answer: r, ask: Find the residuals., points: 1.5}
  - {answer: g, ask: 'Find each row''s gradient $g$, the derivative of its own loss with respect to its prediction.', points: 1.5}
  - {answer: J, ask: Find the loss $J$ of the data set.}
