title: Twenty rows
draw:
  x: distinct(1, 99, size=20)
  y: integers(10, 99, size=20)
steps:
  F0: start(y)
  r: residuals(y, F0)
  t: best_split(x, r)
  F1: update(F0, stump_output(x, t, leaf_means(x, r, t)), 0.3)
  J: total_loss(y, F1)
table: {x: $x$, y: $y$}
statement: Add one stump to the mean, with $\nu = 0.3$.
parts:
  - {answer: t, ask: Find the threshold.}
  - {answer: F1, ask: Find the predictions.}
  - {answer: J, ask: Find the loss.}
