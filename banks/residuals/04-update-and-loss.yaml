title: An update, from residuals to the new loss
objectives: [updates, residuals, loss]
difficulty: medium
draw:
  y: integers(8, 40, size=3)
  F: y - nonzero(-5, 5, size=3)
  h: sign(y - F) * integers(1, 3, size=3)
  nu: 0.5
require:
  - all(abs(y - F) >= abs(h))
  - any(y > F) and any(y < F)
steps:
  r: residuals(y, F)
  F_new: update(F, h, nu)
  r_new: residuals(y, F_new)
  J_new: squared_loss(r_new)
mistakes:
  stale-residuals: {r_new: r}
symbols: {h: f}
statement: >
  A courier's model predicts delivery times in minutes. A new tree is added with learning rate $\nu = {{ nu }}$.
table: {y: Time $y$, F: Prediction $F$, h: Tree output $f$}
parts:
  - {answer: F_new, ask: Find the new predictions., points: 1.5}
  - {answer: r_new, ask: Find the residuals that the next tree will be fitted to., points: 1.5}
  - {answer: J_new, ask: Find the loss after the update.}
solution: Every update changes the residuals, so they are worked out afresh before the next tree.
