title: Predicting from given trees
objectives: [prediction, shrinkage]
difficulty: easy
draw:
  F0: integers(12, 40)
  nu: choice(0.1, 0.2, 0.5)
  a: integers(2, 4) + 0.5
  b: integers(3, 7) + 0.5
  T1: branch(1, a, -integers(3, 8), branch(2, b, integers(5, 9), integers(1, 4)))
  T2: branch(2, integers(2, 8) + 0.5, branch(1, integers(1, 4) + 0.5, -integers(1, 3), integers(2, 6)), -integers(4, 6))
  x1: integers(1, 6, size=2)
  x2: integers(1, 9, size=2)
require:
  - different(f1) and different(f2)
steps:
  X: '[x1, x2]'
  f1: tree_output(T1, X)
  f2: tree_output(T2, X)
  F1: update(F0, f1, nu)
  F2: update(F1, f2, nu)
mistakes:
  last-tree-only: {F2: F0 + nu * f2}
statement: >
  A model of rents, in hundreds of dollars, starts at $F_0 = {{ F0 }}$ and adds the two trees below with learning
  rate $\nu = {{ nu }}$. Their leaves have not been shrunk. The table holds two new flats.
table: {x1: Rooms $x_1$, x2: Distance $x_2$}
figures:
  - {type: tree, tree: T1, caption: Tree 1}
  - {type: tree, tree: T2, caption: Tree 2}
parts:
  - {answer: f1, ask: 'Find tree 1''s output for each flat, before the learning rate is applied.'}
  - {answer: f2, ask: 'Find tree 2''s output for each flat, before the learning rate is applied.'}
  - {answer: F2, ask: Find the model's predictions., points: 2}
