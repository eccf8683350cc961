title: Fitting a stump to residuals
objectives: [splits, leaves]
difficulty: medium
draw:
  x: distinct(1, 12, size=5)
  side: choice(1, -1)
  pair: side * integers(1, 9) + integers(1, 2) * shuffled([1, -1])
  trio: -side * integers(2, 8) + shuffled(choice([-1, -1, 2], [1, 1, -2], [-3, 1, 2], [3, -1, -2]))
  r: choice(join(pair, trio), join(trio, pair))
require:
  - all(r != 0)
  - all(round(leaves) == leaves)
steps:
  t: best_split(x, r)
  leaves: leaf_means(x, r, t)
symbols: {leaves: v}
statement: >
  A model of crop yields leaves the residuals below. Fit a stump to them, splitting on the number of dry weeks.
table: {x: Dry weeks $x$, r: Residual $r$}
figures:
  - {type: fit, x: x, y: r, caption: The residuals against dry weeks.}
parts:
  - {answer: t, ask: Find the threshold $t$., points: 2}
  - {answer: leaves, ask: Find the leaf values $v$., labels: [left, right], points: 2}
