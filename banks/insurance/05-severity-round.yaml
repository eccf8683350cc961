title: A round for claim severity
objectives: [claim-sizes, row-weights, leaves, updates]
difficulty: hard
convention: {loss: gamma}
places: 3
draw:
  x: distinct(1, 14, size=5)
  left: integers(2, 3)
  t: (x[left - 1] + x[left]) / 2
  y: where(x < t, integers(8, 18, size=5), integers(3, 9, size=5)) / 2
  w: integers(1, 6, size=5)
  nu: choice(0.2, 0.4, 0.5)
require:
  - all(abs(v) >= 0.1) and all(abs(v) <= 1.2)
steps:
  F0: weighted_start(y, w)
  v: weighted_leaves(x, y, F0, w, t)
  F1: update(F0, v, nu)
  mu1: exp(F1)
mistakes:
  added-after-link: {mu1: exp(F0) + nu * v, feedback: 'This adds the tree to the mean; add it to the score, then take $e^F$.'}
statement: >
  Each row is a group of cars of one age. Its response is the group's average claim in thousands of euros, and its weight
  is the number of claims. Start from a constant, and add a stump with threshold ${{ t }}$ at learning rate $\nu = {{ nu }}$.
table: {x: Age $x$, y: Average claim $y$, w: Claims $w$}
parts:
  - {answer: F0, ask: Find the starting score $F_0$.}
  - {answer: v, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 3}
  - {answer: mu1, ask: Find the mean claim $\mu_1$ that the model gives each side after this round., labels: [left, right], points: 2}
solution: An average of many claims is less noisy than one claim, and the weights say so. The start is the log of the average over all the claims.
