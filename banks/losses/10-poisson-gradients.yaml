title: Pseudo-residuals for counts
objectives: [counts, gradients]
difficulty: easy
convention: {loss: poisson}
draw:
  y: integers(0, 6, size=3)
  F: nonzero(-5, 16, size=3) / 10
require:
  - sum(y > 0) >= 2 and different(F) and all(abs(r_tilde) > 0.1)
steps:
  mu: expected_count(F)
  r_tilde: fitted_gradient(y, mu)
statement: A model scores three fleets of vans by how many claims each will make in a year.
table: {y: Claims $y$, F: Score $F$}
parts:
  - {answer: mu, ask: Find the expected numbers of claims., points: 1.5}
  - {answer: r_tilde, ask: 'Find the negative gradient of each row''s loss with respect to $F$.', points: 1.5}
solution: The pseudo-residual is the observed count less the expected one, although trees add on the log scale.
