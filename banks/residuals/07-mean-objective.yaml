title: The gradient of the mean loss
objectives: [gradients]
difficulty: medium
draw:
  y: integers(8, 40, size=4)
  F: y - nonzero(-7, 7, size=4)
require:
  - any(y > F) and any(y < F)
steps:
  r_tilde: negative_gradient(y, F)
  u: objective_gradient(y, F, reduce='mean')
statement: >
  A bakery predicts how many trays of rolls it will sell each day. Let $J$ be the loss of the whole data set.
table: {y: Sold $y$, F: Prediction $F$}
parts:
  - {answer: r_tilde, ask: 'Find the negative gradient $\tilde{r}$ of each row''s own loss.', points: 2}
  - {answer: u, ask: 'Find $u_i = -\partial J / \partial F_i$ for each row $i$.', points: 2}
solution: >
  Averaging divides every gradient by $n$. The direction is the same, so libraries fit trees to the
  rows' own gradients and leave the size of the step to the learning rate.
