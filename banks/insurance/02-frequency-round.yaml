title: A round for claim frequency
objectives: [exposure, counts, leaves, updates]
difficulty: hard
convention: {loss: poisson}
places: 3
draw:
  x: 5 * distinct(4, 14, size=5)
  E: shuffled(distinct(2, 12, size=5)) * 5
  left: integers(2, 3)
  t: (x[left - 1] + x[left]) / 2
  y: round(E * where(x < t, integers(18, 40, size=5), integers(4, 20, size=5)) / 100)
  F0: -integers(14, 20) / 10
  nu: choice(0.2, 0.4, 0.5)
  x_new: integers(21, 69)
  E_new: choice(15, 25, 40, 60, 80)
require:
  - x_new != t and all(abs(v) >= 0.1) and all(abs(v) <= 1.2)
steps:
  mu: exposure_mean(F0, E)
  v: count_leaves(x, y, mu, t)
  f: stump_output(x_new, t, v)
  F1: update(F0, f, nu)
  mu_new: exposure_mean(F1, E_new)
statement: >
  Each row is a group of drivers of one age, with its exposure in policy-years. Every score is now $F_0 = {{ F0 }}$.
  A stump with threshold ${{ t }}$ is added at learning rate $\nu = {{ nu }}$.
table: {x: Age $x$, E: Exposure $E$, y: Claims $y$}
parts:
  - {answer: mu, ask: Find each group's expected count $\mu$ before the round.}
  - {answer: v, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
  - {answer: mu_new, ask: 'After the round, find the expected count $\mu_{\text{new}}$ for a group of age $x_{\text{new}} = {{ x_new }}$ and exposure $E_{\text{new}} = {{ E_new }}$.', points: 2}
solution: A leaf is its rows' actual claims over their expected claims, less 1. The trees learn the rate, and never split on the exposure.
