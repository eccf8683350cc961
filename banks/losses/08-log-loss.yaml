title: From log-odds to pseudo-residuals
objectives: [classification, gradients]
difficulty: medium
convention: {loss: log}
places: 3
draw:
  y: shuffled([0, 1, choice(0, 1)])
  F: nonzero(-10, 10, size=3) / 5
require:
  - different(abs(F))
steps:
  p: probability(F)
  r_tilde: fitted_gradient(y, p)
  ell: log_loss(y, p)
  J: objective(ell)
statement: A model scores each claim for fraud. The label is 1 for a claim that proved fraudulent.
table: {y: Fraud $y$, F: Score $F$}
parts:
  - {answer: p, ask: Find the predicted probabilities of fraud., points: 1.5}
  - {answer: r_tilde, ask: 'Find the negative gradient of each row''s loss with respect to $F$.', points: 1.5}
  - {answer: J, ask: Find the loss $J$ of the data set.}
solution: The pseudo-residual is $y - p$, which lies between $-1$ and $1$ however badly a row is scored.
