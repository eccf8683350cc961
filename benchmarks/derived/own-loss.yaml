title: A round under the Fair loss
loss: k**2 * (abs(y - F) / k - ln(1 + abs(y - F) / k))
places: 3
draw: {x: 'sequence(6)', y: 'integers(10, 40, size=6)', F: 'y - nonzero(-9, 9, size=6)', k: 'integers(2, 5)'}
steps:
  r: negative_gradient(y, F)
  v: leaf_values(x, y, F, 3.5)
  F_new: update(F, stump_output(x, 3.5, v), 0.5)
  J: total_loss(y, F_new)
table: {x: $x$, y: $y$, F: $F$}
statement: Add a stump that splits at 3.5, with $\nu = 0.5$.
parts:
  - {answer: r, ask: Find the pseudo-residuals.}
  - {answer: v, ask: Find the leaves before the learning rate.}
  - {answer: J, ask: Find the new loss.}
