title: From scores to probabilities
objectives: [multiclass, classification, gradients]
difficulty: easy
places: 3
draw:
  classes: "['cat', 'dog', 'fox']"
  F: shuffled(distinct(-8, 16, size=3)) / 10
  label: choice(classes)
  nu: choice(0.3, 0.5, 0.6, 0.8)
steps:
  p: softmax(F)
  y: one_hot(label, classes)
  ell: softmax_loss(y, p)
  r_tilde: softmax_residual(y, p)
  F_new: F + nu * r_tilde
mistakes:
  no-rate: {F_new: F + r_tilde, feedback: This adds the whole pseudo-residual; multiply it by $\nu$ first.}
statement: A model keeps one score for each of three classes, and gives a photograph the scores below. The photograph shows a {{ label }}.
table: {classes: Class, F: Score $F$}
parts:
  - {answer: p, ask: Find each class's probability $p$., points: 2}
  - {answer: ell, ask: Find the photograph's loss $\ell$.}
  - answer: F_new
    ask: >
      Each score now moves by $\nu = {{ nu }}$ times its pseudo-residual $\tilde{r}_k = -\partial \ell / \partial F_k$. Find the
      new scores.
    points: 2
solution: The pseudo-residuals add up to zero. The step pushes the true class's score up, and each other score down in proportion to its probability.
