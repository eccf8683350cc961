title: A round under a log-normal likelihood
objectives: [derivations, gradients, splits, updates]
difficulty: hard
loss: (log2(y) - F)**2 / 2
draw:
  x: distinct(1, 15, size=5)
  y: 2 ** integers(0, 8, size=5)
  nu: choice(0.2, 0.4, 0.5)
require: [len(unique(y)) >= 4]
steps:
  F0: start(y)
  r_tilde: negative_gradient(y, F0)
  t: best_split(x, r_tilde)
  v: leaf_means(x, r_tilde, t)
  F1: update(F0, v, nu)
statement: >
  The size $y$ of a file is modelled as log-normal: $\log_2 y$ is normal, with the mean $F$ and variance 1. Up to terms
  that do not depend on $F$, the negative log-likelihood is the loss below. Boost for one round, with a stump that is fitted
  to the pseudo-residuals, and $\nu = {{ nu }}$.
table: {x: Pages $x$, y: Size $y$}
parts:
  - answer: F0
    type: formula
    of: [y]
    key: sum(log2(y))/n
    ask: Derive the starting value $F_0$.
    points: 2
    why: At a constant $c$, the slope of the total loss is $\sum_i (c - \log_2 y_i)$, which is zero at their mean.
  - answer: r_tilde
    type: formula
    of: [y, F0]
    ask: Derive a row's pseudo-residual $\tilde{r} = -\partial \ell / \partial F$ at the score $F_0$.
    points: 2
  - {answer: r_tilde, ask: Find the pseudo-residuals of the first round.}
  - {answer: t, ask: Find the stump's threshold.}
  - {answer: F1, ask: Find the new score on each side of it., labels: [left, right]}
  - type: text
    ask: Why might this loss suit file sizes better than the squared error of $y$ itself?
    rubric:
      - {points: 1, text: 'It measures errors as ratios, so being out by a factor of two costs the same at any size.'}
      - {points: 1, text: 'Sizes are positive and skewed, and under squared error the few largest files would decide the fit.'}
