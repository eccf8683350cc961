title: What shrinkage costs in one round
objectives: [shrinkage, loss]
difficulty: medium
draw:
  F0: integers(15, 40)
  gap: nonzero(-6, 6)
  h: gap * [-1, -1, 1, 1]
  y: F0 + h + join(integers(1, 3) * shuffled([-1, 1]), integers(1, 3) * shuffled([-1, 1]))
  nu: choice(0.2, 0.4, 0.5)
require:
  - abs(gap) >= 3
steps:
  F_full: F0 + h
  r_full: residuals(y, F_full)
  S_full: sse(r_full)
  F_shrunk: update(F0, h, nu)
  r_shrunk: residuals(y, F_shrunk)
  S_shrunk: sse(r_shrunk)
symbols: {h: f, S_full: '\text{SSE}_{\text{full}}', S_shrunk: '\text{SSE}_{\text{shrunk}}'}
statement: >
  A model of daily bicycle hires starts at $F_0 = {{ F0 }}$. The first stump has been fitted, and its outputs are below.
table: {y: Hires $y$, h: Stump output $f$}
parts:
  - {answer: S_full, ask: 'Find the SSE if the stump is added whole, with $\nu = 1$.'}
  - {answer: F_shrunk, ask: 'Find the predictions if it is added with $\nu = {{ nu }}$ instead.', points: 2}
  - {answer: S_shrunk, ask: Find the SSE of those predictions.}
solution: >
  Shrinking leaves more training error after this round. It pays later: many small steps usually
  predict new rows better than a few large ones.
