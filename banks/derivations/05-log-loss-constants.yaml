title: The best constant and the Newton leaf of log loss
objectives: [derivations, leaves, classification]
difficulty: hard
loss: log
places: 3
draw:
  P: integers(12, 90)
  N: integers(12, 90)
  y: shuffled(join([0, 1], choice(0, 1, size=2)))
  F: nonzero(-15, 15, size=4) / 10
require: [P > 1.3 * N or N > 1.3 * P, different(F), abs(v) > 0.1]
steps:
  F0: log(P / N)
  p: probability(F)
  v: leaf_value(y, F)
mistakes:
  probability-for-log-odds: {F0: P / (P + N)}
  log-of-probability: {F0: log(P / (P + N))}
  wrong-class: {F0: log(N / P)}
statement: >
  A training set has $P = {{ P }}$ rows with the label $y = 1$, and $N = {{ N }}$ with $y = 0$. Some rounds later, the
  four rows below fall in one leaf.
table: {y: Label $y$, F: Score $F$}
parts:
  - answer: F0
    type: formula
    of: [P, N]
    ask: Derive the constant score $F_0$ with the least total loss over the training set.
    points: 2
    why: >
      A row's gradient is $p - y$, so at a constant score the slope of the total is $(P + N) p - P$. That is zero at
      $p = P/(P + N)$, whose odds are $P/N$.
  - {answer: F0, ask: Find $F_0$.}
  - answer: v
    type: formula
    of: [y, F, p]
    hides: [class-leaf]
    key: sum(y - p)/sum(p*(1 - p))
    ask: Derive a leaf's value $v$, as one Newton step from 0 on the total loss of its rows.
    points: 2
    why: >
      A row's gradient is $p - y$ and its Hessian is $p(1 - p)$. A Newton step is minus the slope of the total divided by
      its curvature.
  - {answer: v, ask: Find $v$ for this leaf.}
