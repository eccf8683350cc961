title: A tree on a sample of the features
objectives: [sampling, second-order]
difficulty: medium
draw:
  x1: shuffled([0, 0, 1, 1, choice(0, 1), choice(0, 1)])
  x2: shuffled([0, 0, 1, 1, choice(0, 1), choice(0, 1)])
  x3: shuffled([0, 0, 1, 1, choice(0, 1), choice(0, 1)])
  X: '[x1, x2, x3]'
  g: nonzero(-8, 8, size=6)
  t: 0.5
  h: 1
  lam: integers(1, 2)
  seen: distinct(1, 3, size=2)
  d: 10 * integers(3, 12)
  by_tree: choice(0.5, 0.75)
  by_node: choice(0.25, 0.5, 0.75)
require:
  - different(gains) and min(abs(gains)) >= 0.2 and max(gains[seen - 1]) >= 2
  - all(w != 0)
steps:
  gains: feature_gains(X, g, h, lam)
  j: best_sampled(gains, seen)
  x: X[j - 1]
  w: leaf_weights(x, g, h, t, lam)
  n: floor(by_node * floor(by_tree * d))
mistakes:
  sample-ignored: {j: argmax(gains) + 1, feedback: This takes the best of all the features; the tree sees only its sample.}
  shares-not-compounded: {n: floor(by_node * d), feedback: This takes the node's share of all the features; it draws from the tree's.}
symbols: {gains: '\text{gain}', X: x, x: 'x_{j}', by_tree: 's_{\text{tree}}', by_node: 's_{\text{node}}'}
statement: >
  XGBoost draws a sample of the features for each tree. This stump's sample is $x_{{ seen[0] }}$ and $x_{{ seen[1] }}$.
  Each feature is 0 or 1, so its only threshold is ${{ t }}$. Every row's Hessian is ${{ h }}$, and $\lambda = {{ lam }}$.
table: {x1: $x_1$, x2: $x_2$, x3: $x_3$, g: Gradient $g$}
parts:
  - {answer: gains, ask: Find the gain that a split on each of the three features would have., labels: [feature 1, feature 2, feature 3], points: 3}
  - {answer: w, ask: Find the leaf weights of the stump that XGBoost makes from its sample., labels: [left, right], points: 2}
  - answer: n
    ask: >
      Another data set has $d = {{ d }}$ features. Each tree draws the share $s_{\text{tree}} = {{ by_tree }}$ of them, and each node the
      share $s_{\text{node}} = {{ by_node }}$ of its tree's, with each count rounded down. Find the number $n$ of features that
      one node tries.
solution: Hiding the strongest feature from some trees lets the weaker ones be used, which makes the trees less alike.
