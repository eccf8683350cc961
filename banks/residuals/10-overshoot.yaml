title: How far a correction can go
objectives: [updates, shrinkage]
difficulty: hard
draw:
  y: integers(20, 140)
  F: y - nonzero(-19, 19)
  h: (y - F) * choice(2.5, 4, 5, 10, 12.5, 20)
steps:
  r: residuals(y, F)
  nu_best: r / h
  nu_even: 2 * nu_best
statement: >
  A flat's weekly heating bill is $y = {{ y }}$ dollars, and the model predicts $F = {{ F }}$.
  The flat shares a leaf with others, so the next tree outputs $h = {{ h }}$ for it.
  The prediction becomes $F + \nu h$, and the loss is a squared error.
parts:
  - {answer: r, ask: Find the residual.}
  - {answer: nu_best, ask: 'Which learning rate $\nu$ would make this row''s loss zero?'}
  - {answer: nu_even, ask: 'Above which learning rate would this row''s loss be higher than it is now?'}
solution: >
  A correction of $r$ lands on the response. One of $2r$ lands just as far away on the other side,
  and anything larger is worse than no update.
