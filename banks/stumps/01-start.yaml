title: The starting prediction
objectives: [starting-value, residuals]
difficulty: easy
convention: {scale: full}
draw:
  centre: integers(12, 30)
  gaps: nonzero(-7, 7, size=4)
  y: shuffled(centre + join(gaps, -sum(gaps)))
require:
  - 0 < abs(sum(gaps)) <= 8
steps:
  F0: start(y)
  r: residuals(y, F0)
  SSE: sse(r)
statement: These are the monthly rents of five flats, in hundreds of dollars. No tree has been fitted yet.
table: {y: Rent $y$}
parts:
  - {answer: F0, ask: Find the starting prediction $F_0$.}
  - {answer: r, ask: Find the residuals., points: 2}
  - {answer: SSE, ask: Find the SSE.}
solution: The mean has the least squared error of any constant, and the residuals about it add up to zero.
