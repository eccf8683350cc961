title: A round under Huber loss
objectives: [robust-losses, leaves]
difficulty: hard
convention: {loss: huber, delta: 4}
draw:
  x: distinct(1, 15, size=8)
  k: integers(3, 5)
  a: integers(12, 22)
  b: a + integers(9, 16)
  low: shuffled(a + join(-integers(6, 9), integers(-2, 2, size=k - 1)))
  high: shuffled(b + join(integers(20, 50), integers(-2, 2, size=7 - k)))
  y: choice(join(low, high), join(high, low))
  nu: 0.5
require:
  - round(F0) == F0
  - 3 <= sum(x < t) <= 5
  # Signs alone seldom give another split. If they ever could, the generator would keep only those rare draws.
  - best_split(x, sign(y - F0)) == t
steps:
  F0: start(y)
  r_tilde: negative_gradient(y, F0)
  t: best_split(x, r_tilde)
  leaves: leaf_values(x, y, F0, t)
  f: stump_output(x, t, leaves)
  F1: update(F0, f, nu)
symbols: {leaves: v}
statement: >
  Predict claim cost, in hundreds of dollars, from the car's age. Start from a constant, and fit a stump to the
  negative gradients. Then set its leaves by the rule below, and add it with $\nu = {{ nu }}$.
table: {x: Age $x$, y: Cost $y$}
figures:
  - {type: fit, x: x, y: y, rounds: [F0, F1]}
parts:
  - {answer: F0, ask: Find the starting value.}
  - {answer: t, ask: Find the stump's threshold.}
  - {answer: leaves, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: F1, ask: Find the predictions after this round., points: 2}
solution: The very large claim counts as only $\delta$, both in choosing the split and in its leaf.
