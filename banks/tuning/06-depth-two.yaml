title: A tree of depth two on two features
objectives: [splits, leaves]
difficulty: hard
draw:
  x1: [1, 1, 2, 2, 3, 3]
  x2: join(shuffled([0, 1]), shuffled([0, 1]), shuffled([0, 1]))
  r: 2 * nonzero(-6, 6, size=6)
require:
  - any(r > 0) and any(r < 0)
  - all(round(f) == f) and len(tree_leaves(tree)) == 4
steps:
  X: '[x1, x2]'
  tree: fit_tree(X, r, 2)
  f: tree_output(tree, X)
  left: r - f
  SSE: sse(left)
symbols: {left: e}
statement: >
  A rent model leaves the residuals below. Fit a tree with two levels of splits to them, greedily:
  choose the best first split, then the best split on each side of it.
table: {x1: Rooms $x_1$, x2: Balcony $x_2$, r: Residual $r$}
figures:
  - {type: tree, tree: tree, caption: The fitted tree.}
parts:
  - {answer: f, ask: Find the tree's output $f$ for each row., points: 3}
  - {answer: SSE, ask: Find the SSE of the errors $e = r - f$ that the tree leaves.}
