title: A round under absolute loss
objectives: [robust-losses, leaves, updates]
difficulty: hard
convention: {loss: absolute}
draw:
  x: distinct(1, 14, size=7)
  k: integers(3, 4)
  low: shuffled(distinct(4, 18, size=k))
  high: shuffled(join(distinct(19, 32, size=6 - k), integers(45, 80)))
  y: choice(join(low, high), join(high, low))
  nu: choice(0.2, 0.5)
require:
  - 3 <= sum(x < t) <= 4
steps:
  F0: start(y)
  r_tilde: negative_gradient(y, F0)
  t: best_split(x, r_tilde)
  leaves: leaf_values(x, y, F0, t)
  f: stump_output(x, t, leaves)
  F1: update(F0, f, nu)
symbols: {leaves: v}
statement: >
  Predict days in hospital from a patient's risk score. Start from a constant, and fit a stump to the negative
  gradients. Then set its leaves by the rule below, and add it with $\nu = {{ nu }}$.
table: {x: Score $x$, y: Days $y$}
figures:
  - {type: fit, x: x, y: y, rounds: [F0, F1]}
parts:
  - {answer: F0, ask: Find the starting value.}
  - {answer: leaves, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: F1, ask: Find the predictions after this round., points: 2}
solution: The signs choose the split, and medians of the residuals set the leaves. The longest stay could be any longer and change nothing.
