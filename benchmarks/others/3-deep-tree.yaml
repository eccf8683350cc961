title: A regularised tree
convention: {loss: log}
places: 3
draw:
  x1: shuffled(sequence(8))
  x2: shuffled(sequence(8))
  y: shuffled([0, 0, 0, 0, 1, 1, 1, 1])
  F: integers(-9, 9, size=8) / 10
steps:
  tree: regularised_tree([x1, x2], derivative(y, F), hessian(y, F), 1, 0.1, 2)
  F_new: update(F, tree_output(tree, [x1, x2]), 0.5)
table: {x1: $x_1$, x2: $x_2$, y: $y$, F: $F$}
statement: Add a tree of depth 2, with $\lambda = 1$, $\gamma = 0.1$ and $\nu = 0.5$.
figures: [{type: tree, tree: tree}]
parts:
  - {answer: F_new, ask: Find the new scores.}
