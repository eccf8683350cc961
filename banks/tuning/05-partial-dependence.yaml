title: Partial dependence
objectives: [interpretation, prediction]
difficulty: hard
draw:
  a: integers(2, 3) + 0.5
  T: branch(1, a, branch(2, integers(3, 6) + 0.5, integers(12, 16), integers(6, 10)), branch(2, integers(3, 6) + 0.5, integers(24, 32), integers(17, 22)))
  x1: integers(1, 5, size=4)
  x2: shuffled(distinct(1, 9, size=4))
  low: integers(1, 2)
  high: integers(4, 5)
require:
  - min(x2) <= 3 and max(x2) >= 7
steps:
  X: '[x1, x2]'
  D_low: partial_dependence(T, X, 1, low)
  D_high: partial_dependence(T, X, 1, high)
  change: D_high - D_low
statement: The tree below is a whole model of rents, in hundreds of dollars. The table holds the flats to average over.
table: {x1: Rooms $x_1$, x2: Distance $x_2$}
figures:
  - {type: tree, tree: T, caption: The model}
parts:
  - {answer: D_low, ask: 'Find the partial dependence $D_{\text{low}}$ on rooms at $x_1 = {{ low }}$.', points: 2}
  - {answer: D_high, ask: 'Find it, $D_{\text{high}}$, at $x_1 = {{ high }}$.', points: 2}
  - {answer: change, ask: 'Find the change in partial dependence, from (a) to (b).'}
