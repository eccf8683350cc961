title: How much one tree helps
objectives: [loss, updates]
difficulty: medium
convention: {reduce: [sum, mean]}
draw:
  y: integers(8, 40, size=2)
  F: y - nonzero(-6, 6, size=2)
  h: sign(y - F) * integers(1, 4, size=2)
  nu: 0.5
require:
  - all(abs(y - F) >= abs(h))
steps:
  r: residuals(y, F)
  J: squared_loss(r)
  F_new: update(F, h, nu)
  r_new: residuals(y, F_new)
  J_new: squared_loss(r_new)
  fall: J - J_new
mistakes:
  stale-residuals: {r_new: r}
symbols: {h: f}
statement: >
  Two shops used $y = {{ y }}$ megawatt-hours last month, against predictions of $F = {{ F }}$.
  The next tree outputs $f = {{ h }}$, and the learning rate is $\nu = {{ nu }}$.
parts:
  - {answer: J, ask: Find the loss $J$ before the update.}
  - {answer: J_new, ask: Find the loss after it., points: 2}
  - {answer: fall, ask: 'By how much does the loss fall?'}
