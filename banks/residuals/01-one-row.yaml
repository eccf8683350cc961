title: Residual, derivative and negative gradient
objectives: [residuals, gradients]
difficulty: easy
draw:
  y: integers(12, 180)
  F: y - nonzero(-9, 9)
steps:
  r: residuals(y, F)
  g: derivative(y, F)
  r_tilde: negative_gradient(y, F)
statement: >
  A repair claim cost $y = {{ y }}$ hundred dollars, and the model had predicted $F = {{ F }}$.
parts:
  - {answer: r, ask: Find the residual $r$.}
  - {answer: g, ask: 'Find the gradient $g$, the derivative of this row''s loss with respect to $F$.'}
  - {answer: r_tilde, ask: 'Find the pseudo-residual $\tilde{r}$, which is the negative gradient.'}
solution: >
  The negative gradient has the residual's sign: it points from the prediction towards the response.
  A tree fitted to the gradient itself would move the prediction the wrong way.
