title: Growing leaf by leaf
objectives: [leaf-wise, splits]
difficulty: hard
draw:
  x: distinct(1, 16, size=7)
  left: integers(3, 4)
  t1: (x[left - 1] + x[left]) / 2
  r: choice(1, -1) * where(x < t1, integers(-14, -3, size=7), integers(3, 14, size=7))
require:
  - best_split(x, r) == t1 and min(gains) >= 2 and abs(gains[0] - gains[1]) >= 1
  - max(gains_next) >= 2
steps:
  gains: leaf_gains(x, r, t1)
  t2: leafwise_split(x, r, t1, gains)
  made: '[t1, t2]'
  gains_next: leaf_gains(x, r, made)
  t3: leafwise_split(x, r, made, gains_next)
symbols: {gains: \Delta, gains_next: '\Delta^{\text{next}}', made: '\text{thresholds}'}
notes:
  gains: Number the leaves from the left.
  made: The tree now has two splits, and so three leaves.
  gains_next: Number those from the left again, and let $\Delta^{\text{next}}$ be their best gains.
statement: LightGBM grows a tree for the residuals $r$ one split at a time, until it has four leaves. It has split the root at $t_1 = {{ t1 }}$.
table: {x: $x$, r: Residual $r$}
parts:
  - {answer: gains, ask: Find the gain $\Delta$ of the best split in each of the two leaves., labels: [left, right], points: 2}
  - {answer: t2, ask: Find the threshold $t_2$ of the second split.}
  - {answer: t3, ask: 'Find the threshold $t_3$ of the third split. The two leaves that the second split made compete for it too.', points: 2}
solution: >
  Growth by levels would split both children of the root, whatever they gain. Leaf-wise growth may go deep on one side
  instead, which is why LightGBM limits the number of leaves.
