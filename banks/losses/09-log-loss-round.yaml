title: A round of classification
objectives: [classification, leaves, updates]
difficulty: hard
convention: {loss: log}
places: 3
draw:
  x: distinct(1, 14, size=5)
  y: shuffled(choice([0, 0, 0, 0, 1], [0, 0, 0, 1, 1], [0, 0, 1, 1, 1], [0, 1, 1, 1, 1]))
  nu: choice(0.3, 0.6)
  x_new: integers(1, 14)
require:
  - x_new != t
steps:
  F0: start(y)
  r_tilde: negative_gradient(y, F0)
  t: best_split(x, r_tilde)
  leaves: leaf_values(x, y, F0, t)
  f: stump_output(x_new, t, leaves)
  F1: update(F0, f, nu)
  p: probability(F1)
symbols: {p: p_1, leaves: v}
statement: >
  Predict whether a customer cancels ($y = 1$) from their number of complaints. Start from a constant, and fit a stump
  to the negative gradients. Then set its leaves by the rule below, and add it with $\nu = {{ nu }}$.
table: {x: Complaints $x$, y: Cancelled $y$}
parts:
  - {answer: F0, ask: Find the starting score.}
  - {answer: t, ask: Find the stump's threshold.}
  - {answer: leaves, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: p, ask: 'After this round, find the probability of cancelling for a customer with $x_{\text{new}} = {{ x_new }}$.', points: 2}
solution: Trees add to the log-odds, never to the probability, so the probability always stays between 0 and 1.
