title: The pseudo-residual and best constant of exponential loss
objectives: [derivations, gradients, adaboost]
difficulty: medium
loss: exp(-y*F)
places: 3
draw:
  P: integers(12, 90)
  N: integers(12, 90)
  y: [1, -1]
  F: nonzero(-9, 9) / 10
require: [P > 1.3 * N or N > 1.3 * P]
steps:
  F0: log(P / N) / 2
  r_any: negative_gradient(y, F)
  r_tilde: negative_gradient(y, F0)
mistakes:
  no-half:
    F0: log(P / N)
    feedback: This solves $e^{F_0} = P/N$; setting the slope to zero gives $e^{2 F_0} = P/N$.
  wrong-class: {F0: log(N / P) / 2}
  no-log: {F0: sqrt(P / N)}
symbols: {r_any: '\tilde{r}', r_tilde: '\tilde{r}_0'}
statement: A training set has $P = {{ P }}$ rows with the label $y = +1$, and $N = {{ N }}$ with $y = -1$.
parts:
  - answer: F0
    type: formula
    of: [P, N]
    ask: Derive the constant score $F_0$ with the least total loss.
    points: 2
    why: >
      At a constant score $c$ the total loss is $P e^{-c} + N e^{c}$. Its slope $-P e^{-c} + N e^{c}$ is zero where
      $e^{2c} = P/N$, and the loss curves upwards everywhere, so that is the minimum.
  - {answer: F0, ask: Find $F_0$ for this training set.}
  - answer: r_any
    type: formula
    of: [y, F]
    ask: Derive the pseudo-residual $\tilde{r} = -\partial \ell / \partial F$ at any score $F$.
    points: 2
  - answer: r_tilde
    ask: Find the pseudo-residuals $\tilde{r}_0$ at the score $F_0$.
    labels: [positive row, negative row]
