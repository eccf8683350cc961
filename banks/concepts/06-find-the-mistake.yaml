title: Find the mistake in an update
objectives: [updates, loss]
difficulty: medium
convention: {reduce: [sum, mean]}
plant: true
draw:
  y: integers(10, 40, size=3)
  F: y - nonzero(-6, 6, size=3)
  h: 2 * sign(y - F) * integers(1, 3, size=3)
  nu: 0.5
require:
  - all(abs(y - F) > nu * abs(h))
steps:
  F_new: update(F, h, nu)
  r_new: residuals(y, F_new)
  J: squared_loss(r_new)
mistakes:
  stale-residuals: {r_new: y - F}
symbols: {h: f}
statement: >
  A student added a tree with learning rate $\nu = {{ nu }}$, and then worked out the new residuals and the new loss.
  The solution below has one mistake, and the lines after it follow on correctly.
table: {y: Response $y$, F: Prediction $F$, h: Tree output $f$}
parts:
  - {answer: planted_step, ask: 'Which is the first wrong line?'}
  - {answer: planted_mistake, ask: 'What went wrong in it?'}
  - {answer: J, ask: Find the right value of the loss.}
