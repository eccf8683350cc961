title: One round from the mean
objectives: [splits, leaves, updates]
difficulty: medium
convention: {scale: full}
draw:
  x: distinct(1, 12, size=5)
  centre: integers(15, 40)
  unit: nonzero(-3, 3)
  pair: 3 * unit + integers(1, 3) * shuffled([1, -1])
  trio: -2 * unit + shuffled(choice([-1, -1, 2], [-2, 0, 2], [1, 1, -2], [-3, 1, 2], [3, -1, -2]))
  y: centre + choice(join(pair, trio), join(trio, pair))
  nu: choice(0.2, 0.5)
require:
  - all(round(leaves, 1) == leaves)
steps:
  F0: start(y)
  r: residuals(y, F0)
  t: best_split(x, r)
  leaves: leaf_means(x, r, t)
  f: stump_output(x, t, leaves)
  F1: update(F0, f, nu)
mistakes:
  fitted-to-y:
    leaves: leaf_means(x, y, t)
    feedback: These leaves are means of the responses. A stump sees only the residuals.
symbols: {leaves: v}
statement: >
  Predict claim cost, in hundreds of dollars, from the car's age. Start from a constant, fit one stump
  to the residuals, and add it with learning rate $\nu = {{ nu }}$.
table: {x: Age $x$, y: Cost $y$}
figures:
  - {type: fit, x: x, y: y, rounds: [F0, F1]}
parts:
  - {answer: F0, ask: Find the starting prediction $F_0$.}
  - {answer: t, ask: Find the stump's threshold.}
  - {answer: leaves, ask: 'Find its leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: F1, ask: Find the predictions $F_1$ after this round., points: 2}
