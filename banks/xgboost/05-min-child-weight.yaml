title: The best split that is allowed
objectives: [regularisation, splits, second-order]
difficulty: hard
draw:
  x: distinct(1, 12, size=4)
  g: nonzero(-8, 8, size=4)
  h: integers(1, 4, size=4)
  lam: 1
  least: choice(2, 3)
require:
  - any(g > 0) and any(g < 0)
  - sum(cumsum(h)[:3] >= least) + sum(sum(h) - cumsum(h)[:3] >= least) == 5
  - split_gain(x, g, h, t, lam) > 1
steps:
  t: best_gain_split(x, g, h, lam, least)
  w: leaf_weights(x, g, h, t, lam)
statement: >
  A node of a model of claim counts holds these rows. The penalty is $\lambda = {{ lam }}$, and the minimum child weight is ${{ least }}$.
table: {x: Age $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: t, ask: Find the threshold of the allowed split with the highest gain., points: 2}
  - {answer: w, ask: Find the weights of its two leaves., labels: [left, right], points: 2}
solution: The minimum child weight bounds the sum of Hessians, not the number of rows.
