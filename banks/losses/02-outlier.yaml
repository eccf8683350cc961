title: What an outlier does to each loss
objectives: [robust-losses, gradients]
difficulty: medium
convention: {delta: [2, 3]}
draw:
  F: integers(10, 30, size=4)
  y: F + shuffled(join(choice(-1, 1), choice(-1.5, 1.5), -integers(4, 6), integers(40, 90)))
steps:
  g_squared: negative_gradient(y, F, loss='squared')
  g_absolute: negative_gradient(y, F, loss='absolute')
  g_huber: negative_gradient(y, F, loss='huber')
symbols: {g_squared: g, g_absolute: g, g_huber: g}
statement: One of these delivery times, in minutes, was typed in wrongly. The next tree is fitted to each row's negative gradient.
table: {y: Time $y$, F: Prediction $F$}
parts:
  - {answer: g_squared, ask: Find the negative gradients under squared loss.}
  - {answer: g_absolute, ask: Find them under absolute loss.}
  - {answer: g_huber, ask: Find them under Huber loss., points: 2}
solution: >
  Under squared loss the outlier dwarfs the other rows, so the tree chases it. Absolute loss gives every row
  the same pull. Huber loss keeps the detail of small residuals and caps the large ones.
