# A quizgen problem. Its id is this file's name.
# See one variant with `quizgen preview FILE`, and try many with `quizgen check FILE`.
title: One update and its loss
objectives: [updates]  # your own tags, for filters and the class report
difficulty: easy       # easy, medium or hard

# What the sheet states and the grader follows. A list is drawn for each student.
convention: {scale: half, reduce: [sum, mean]}
places: 2

# Drawn in order, so a line can use the names above it. A literal pins a value: y: [10, 16, 21]
draw:
  y: integers(10, 30, size=3)
  F: y - nonzero(-6, 6, size=3)
  h: sign(y - F) * integers(1, 3, size=3)
  nu: choice(0.2, 0.4, 0.5)

# A draw that fails any of these is thrown away.
require:
  - all(abs(y - F) >= 2)

# A library step brings its working and its known mistakes. A step can also be plain arithmetic.
steps:
  r: residuals(y, F)
  F_new: update(F, h, nu)
  r_new: residuals(y, F_new)
  J_new: squared_loss(r_new)

# Only mistakes that no single step can know about: the step to replace, and what with.
mistakes:
  stale-residuals:
    r_new: r
    feedback: This uses the residuals from before the update.

# Markdown with $TeX$. {{ name }} inserts a value.
statement: >
  A model of parcel weights is about to add a tree, with learning rate $\nu = {{ nu }}$.
table:
  y: Weight $y$
  F: Prediction $F$
  h: Tree output $h$

parts:
  - ask: Find the residuals after the update.
    answer: r_new
    points: 3
  - ask: Find the loss after the update.
    answer: J_new

# Optional. The key shows the working without it.
solution: Each tree removes only part of a residual, and leaves the rest for later trees.
