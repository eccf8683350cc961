title: The gradient without the half
objectives: [gradients, loss]
difficulty: medium
convention: {scale: full}
draw:
  y: integers(8, 40, size=2)
  F: y - nonzero(-7, 7, size=2)
steps:
  r: residuals(y, F)
  J: squared_loss(r)
  r_tilde: negative_gradient(y, F)
statement: >
  Two policies had claim costs $y = {{ y }}$, in hundreds of dollars, against predictions $F = {{ F }}$.
  This library leaves the half out of its loss.
parts:
  - {answer: r, ask: Find the residuals.}
  - {answer: J, ask: Find the loss $J$ of the data set.}
  - {answer: r_tilde, ask: 'Find the negative gradient $\tilde{r}$ of each row''s own loss.'}
solution: With the half, the negative gradient is the residual. Without it, the gradient is twice as large.
