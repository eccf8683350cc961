title: How far a correction can go
objectives: [updates, shrinkage]
difficulty: hard
draw:
  y: integers(160, 320)
  F: y - nonzero(-16, 16)
  h: sign(y - F) * choice(10, 15, 20, 25, 30, 40, 50)
require:
  - 0.1 <= nu_best < 0.5 and round(nu_best, 2) == nu_best
steps:
  r: residuals(y, F)
  nu_best: r / h
  nu_even: 2 * nu_best
symbols: {h: f}
statement: >
  A flat's monthly heating bill is $y = {{ y }}$ dollars, and the model predicts $F = {{ F }}$.
  The flat shares a leaf with others, so the next tree outputs $f = {{ h }}$ for it.
  The prediction becomes $F + \nu f$, and the loss is a squared error.
parts:
  - {answer: r, ask: Find the residual.}
  - {answer: nu_best, ask: 'Which learning rate, $\nu_{\text{best}}$, would make this row''s loss zero?'}
  - {answer: nu_even, ask: 'Above which learning rate, $\nu_{\text{even}}$, would this row''s loss be higher than it is now?'}
solution: >
  A correction $\nu f = r$ lands on the response. One of $2r$ lands just as far away on the other side,
  and anything larger is worse than no update.
