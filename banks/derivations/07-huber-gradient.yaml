title: The pseudo-residual of a loss with two cases
objectives: [derivations, gradients, robust-losses]
difficulty: medium
convention: {loss: huber, delta: [2, 2.5, 3, 4]}
draw:
  y: integers(12, 40, size=4)
  F: y - shuffled([nonzero(-3, 3) / 2, integers(5, 9), -integers(5, 9), nonzero(-9, 9) / 2])
steps:
  r_tilde: negative_gradient(y, F)
statement: >
  A model predicts $F$ for the response $y$. A formula with cases can be typed as `a if test else b`, or with `min`,
  `max` and `sign`.
table: {y: Response $y$, F: Prediction $F$}
parts:
  - answer: r_tilde
    type: formula
    of: [y, F]
    key: y - F if abs(y - F) <= delta else delta*sign(y - F)
    ask: Derive the pseudo-residual $\tilde{r} = -\partial \ell / \partial F$, for every $y$ and $F$.
    points: 2
    why: >
      Since $r = y - F$ falls as $F$ rises, $\tilde{r} = \partial \ell / \partial r$. That is $r$ in the first case, and
      $\delta$ times the sign of $r$ in the second. The two agree where $\lvert r \rvert = \delta$.
  - {answer: r_tilde, ask: 'Find $\tilde{r}$ for each row.'}
