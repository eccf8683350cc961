title: What an outlier does to each loss
objectives: [robust-losses, gradients]
difficulty: medium
convention: {delta: [2, 3]}
draw:
  F: integers(10, 30, size=4)
  y: F + shuffled(join(choice(-1, 1), choice(-1.5, 1.5), -integers(4, 6), integers(40, 90)))
steps:
  squared: negative_gradient(y, F, loss='squared')
  absolute: negative_gradient(y, F, loss='absolute')
  huber: negative_gradient(y, F, loss='huber')
symbols: {squared: '\tilde{r}', absolute: '\tilde{r}', huber: '\tilde{r}'}
statement: One of these delivery times, in minutes, was typed in wrongly. The next tree is fitted to each row's negative gradient $\tilde{r}$.
table: {y: Time $y$, F: Prediction $F$}
parts:
  - {answer: squared, ask: Find the negative gradients under squared loss.}
  - {answer: absolute, ask: Find them under absolute loss.}
  - {answer: huber, ask: Find them under Huber loss., points: 2}
solution: >
  Under squared loss the outlier dwarfs the other rows, so the tree chases it. Absolute loss gives every row
  the same pull. Huber loss keeps the detail of small residuals and caps the large ones.
