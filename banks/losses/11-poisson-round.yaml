title: A round for claim counts
objectives: [counts, leaves, updates]
difficulty: hard
convention: {loss: poisson}
places: 3
draw:
  x: distinct(1, 12, size=5)
  k: integers(2, 3)
  y: choice(join(integers(0, 5, size=k), integers(4, 12, size=5 - k)), join(integers(4, 12, size=k), integers(0, 5, size=5 - k)))
  t: (x[k - 1] + x[k]) / 2
  nu: choice(0.2, 0.5)
require:
  - sum(y) % 5 == 0 and abs(mean(y[:k]) - mean(y[k:])) >= 2
steps:
  F0: start(y)
  leaves: leaf_values(x, y, F0, t)
  F1: update(F0, leaves, nu)
  mu: expected_count(F1)
symbols: {mu: \mu_1, leaves: v}
statement: >
  Predict a fleet's yearly number of claims from its vans' age. Start from a constant, and add a stump
  with threshold ${{ t }}$ at learning rate $\nu = {{ nu }}$.
table: {x: Age $x$, y: Claims $y$}
parts:
  - {answer: F0, ask: Find the starting score.}
  - {answer: leaves, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: mu, ask: Find the expected count on each side of the threshold after this round., labels: [left, right], points: 2}
solution: A tree adds to the log of the count, so it multiplies the count itself, which can never turn negative.
