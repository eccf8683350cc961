title: Does this tree help?
objectives: [updates, loss]
difficulty: medium
draw:
  y: integers(10, 40, size=3)
  F: y - nonzero(-4, 4, size=3)
  h: 2 * sign(y - F) * integers(1, 3, size=3) * choice(1, 1, 1, -1, size=3)
  nu: 0.5
require:
  - J != J_new
steps:
  r: residuals(y, F)
  J: squared_loss(r)
  F_new: update(F, h, nu)
  r_new: residuals(y, F_new)
  J_new: squared_loss(r_new)
  trend: "'falls' if J_new < J else 'rises' if J_new > J else 'stays'"
mistakes:
  stale-residuals: {r_new: r}
symbols: {h: f}
statement: >
  A tree was fitted to other rows, and is now added with $\nu = {{ nu }}$ to the predicted waiting times,
  in minutes, of three new patients.
table: {y: Wait $y$, F: Prediction $F$, h: Tree output $f$}
parts:
  - {answer: J, ask: Find the loss $J$ before the update.}
  - {answer: J_new, ask: Find the loss after it., points: 2}
  - ask: What does the update do to the loss on these rows?
    answer: trend
    options:
      - {text: It lowers the loss., value: falls}
      - {text: It raises the loss., value: rises}
      - {text: It leaves the loss as it was., value: stays}
solution: An update need not help. A correction of the wrong sign, or of more than twice the residual, makes a row worse.
