title: Adding one tree
objectives: [updates, shrinkage]
difficulty: easy
draw:
  F: integers(6, 30, size=3)
  h: nonzero(-8, 8, size=3) / 2
  nu: choice(0.1, 0.2, 0.4)
require:
  - any(h > 0) and any(h < 0)
steps:
  c: correction(h, nu)
  F_new: F + c
mistakes:
  wrong-direction: {F_new: F - c}
  output-as-prediction: {F_new: h}
symbols: {h: f}
statement: >
  A model predicts monthly rents, in hundreds of dollars. A new tree is added with learning rate $\nu = {{ nu }}$.
table: {F: Prediction $F$, h: Tree output $f$}
parts:
  - {answer: c, ask: Find the correction $c$ that is added to each prediction., points: 1.5}
  - {answer: F_new, ask: Find the new predictions., points: 1.5}
solution: A tree's output is not a prediction of the rent. It is a change to one, and only a share of it is used.
