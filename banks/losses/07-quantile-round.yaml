title: A round under quantile loss
objectives: [robust-losses, leaves, updates]
difficulty: hard
convention: {loss: quantile, q: 0.75}
draw:
  x: distinct(1, 16, size=9)
  k: integers(4, 5)
  low: shuffled(distinct(10, 28, size=k))
  high: shuffled(distinct(26, 50, size=9 - k))
  y: join(low, high)
  t: (x[k - 1] + x[k]) / 2
  nu: choice(0.2, 0.5)
steps:
  F0: start(y)
  leaves: leaf_values(x, y, F0, t)
  f: stump_output(x, t, leaves)
  F1: update(F0, f, nu)
symbols: {leaves: v}
statement: >
  A bus company wants a journey time, in minutes, that most trips will beat. It starts from a constant, and adds
  a stump that splits the number of stops at ${{ t }}$, with learning rate $\nu = {{ nu }}$.
table: {x: Stops $x$, y: Time $y$}
figures:
  - {type: fit, x: x, y: y, rounds: [F0, F1]}
parts:
  - {answer: F0, ask: Find the starting value.}
  - {answer: leaves, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: F1, ask: Find the predictions after this round., points: 2}
