title: Rows that count for more
objectives: [row-weights, splits, leaves]
difficulty: medium
draw:
  x: distinct(1, 12, size=4)
  y: integers(5, 30, size=4)
  shares: integers(1, 5, size=3)
  w: shuffled(join(shares, 10 - sum(shares)))
require:
  - all(w > 0) and max(w) <= 6 and different(y)
  - all(abs(v) >= 0.5)
steps:
  F0: weighted_start(y, w)
  r: residuals(y, F0)
  t: weighted_split(x, r, w)
  v: weighted_leaves(x, y, F0, w, t)
  J0: weighted_loss(y, F0, w)
statement: >
  Each row stands for a number of like households in a survey, which is passed to the library as `sample_weight`. Predict
  their spending from their distance to town, with a constant and one stump fitted to its residuals.
table: {x: Distance $x$, y: Spending $y$, w: Weight $w$}
parts:
  - {answer: F0, ask: Find the starting value $F_0$.}
  - {answer: J0, ask: Find the loss $J_0$ of the data set at the start.}
  - {answer: t, ask: Find the stump's threshold., points: 2}
  - {answer: v, ask: 'Find its leaf values, before any learning rate is applied.', labels: [left, right], points: 2}
solution: Writing each row out as many times as its weight says would give the same start, the same split and the same leaves.
