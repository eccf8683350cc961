title: Two rounds of stumps
objectives: [splits, updates, residuals]
difficulty: hard
convention: {scale: full}
draw:
  x: distinct(1, 9, size=5)
  centre: integers(20, 40)
  unit: choice(-4, -3, -2, 2, 3, 4)
  pair: 3 * unit + 2 * nonzero(-2, 2) * [1, -1]
  trio: -2 * unit + 2 * choice(1, -1) * shuffled(choice([-1, -1, 2], [-3, 1, 2]))
  y: centre + choice(join(pair, trio), join(trio, pair))
require:
  - all(round(F2, 1) == F2)
steps:
  F0: start(y)
  r0: residuals(y, F0)
  t1: best_split(x, r0)
  v1: leaf_means(x, r0, t1)
  f1: stump_output(x, t1, v1)
  F1: F0 + f1
  r1: residuals(y, F1)
  t2: best_split(x, r1)
  v2: leaf_means(x, r1, t2)
  f2: stump_output(x, t2, v2)
  F2: F1 + f2
  r2: residuals(y, F2)
  SSE: sse(r2)
mistakes:
  stale-residuals: {r1: r0}
  output-as-prediction: {F1: f1}
  last-tree-only: {F2: F0 + f2}
statement: >
  Predict monthly rent, in hundreds of dollars, from the distance to the station. Start from a constant
  and add two stumps, each fitted to the current residuals, and each added whole: the learning rate is 1.
table: {x: Distance $x$, y: Rent $y$}
figures:
  - {type: fit, x: x, y: y, rounds: [F0, F1, F2]}
parts:
  - {answer: t1, ask: Find the first stump's threshold.}
  - {answer: F1, ask: Find the predictions after round 1., points: 2}
  - {answer: t2, ask: Find the second stump's threshold.}
  - {answer: F2, ask: Find the predictions after round 2., points: 2}
  - {answer: SSE, ask: Find the SSE after round 2.}
solution: The second stump never sees the rents, only what the first left over. It can make one row worse while the total falls.
