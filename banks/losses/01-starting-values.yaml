title: Three losses, three starting values
objectives: [starting-value, robust-losses]
difficulty: easy
draw:
  y: shuffled(join(distinct(2, 24, size=5), integers(30, 70)))
require:
  - sum(y) % 3 == 0
steps:
  F_squared: start(y, loss='squared')
  F_absolute: start(y, loss='absolute')
  F_quantile: start(y, loss='quantile', q=0.75)
statement: These are six claim costs, in thousands of dollars.
table: {y: Cost $y$}
parts:
  - {answer: F_squared, ask: Find the starting value under squared loss.}
  - {answer: F_absolute, ask: Find it under absolute loss.}
  - {answer: F_quantile, ask: Find it under quantile loss.}
solution: Each loss has its own best constant. One large claim pulls the mean up, and leaves the median where it was.
