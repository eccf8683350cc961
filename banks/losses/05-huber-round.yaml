title: A round under Huber loss
objectives: [robust-losses, leaves]
difficulty: hard
convention: {loss: huber, delta: 4}
draw:
  x: distinct(1, 12, size=6)
  a: integers(9, 20)
  b: a + 2 * integers(4, 8)
  low: shuffled(a + [-integers(5, 7), 0, 1])
  high: shuffled(b + [-1, 0, integers(20, 50)])
  y: choice(join(low, high), join(high, low))
  nu: 0.5
steps:
  F0: start(y)
  g: negative_gradient(y, F0)
  t: best_split(x, g)
  leaves: leaf_values(x, y, F0, t)
  h: stump_output(x, t, leaves)
  F1: update(F0, h, nu)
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
