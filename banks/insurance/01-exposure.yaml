title: Claims over unequal exposures
objectives: [exposure, counts, starting-value]
difficulty: easy
convention: {loss: poisson}
places: 3
draw:
  E: shuffled(distinct(2, 16, size=4)) * 5
  y: round(E * integers(5, 35, size=4) / 100)
require:
  - all(abs(r_tilde) >= 0.3) and sum(y) >= 10
steps:
  F0: exposure_start(y, E)
  mu: exposure_mean(F0, E)
  r_tilde: fitted_gradient(y, mu)
statement: An insurer models the number of motor claims in four districts. A district's exposure is its number of policy-years.
table: {E: Exposure $E$, y: Claims $y$}
parts:
  - {answer: F0, ask: Find the starting score $F_0$., points: 2}
  - {answer: mu, ask: Find each district's expected count $\mu$ at the start.}
  - {answer: r_tilde, ask: 'Find each district''s pseudo-residual $\tilde{r} = -\partial \ell / \partial F$.'}
solution: >
  The pseudo-residuals add up to zero. A library takes $\ln E$ as an offset to the score: `base_margin` in XGBoost, and
  `init_score` in LightGBM.
