title: What a correction does to each row's loss
objectives: [loss, updates]
difficulty: hard
convention: {reduce: [sum, mean]}
draw:
  r: nonzero(-5, 5, size=4)
  c: nonzero(-4, 4, size=4)
require:
  - any(r * c < 0) and sum(abs(2 * r - c) < abs(2 * r)) >= 2
steps:
  change: loss_change(r, c)
  total: objective(change)
symbols: {change: \Delta\ell, total: \Delta J}
statement: >
  A demand forecast has residuals $r$. A correction $c$ is added to each prediction.
  A change is the new value less the old, so a fall is negative.
table: {r: Residual $r$, c: Correction $c$}
parts:
  - {answer: change, ask: Find the change $\Delta\ell$ in each row's loss., points: 2}
  - {answer: total, ask: Find the change $\Delta J$ in the loss of the data set.}
solution: >
  The new residual is $r - c$, and expanding its square gives the change. A correction helps only if it has
  the sign of $r$ and is smaller in size than $2\lvert r \rvert$.
