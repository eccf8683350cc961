title: A tree on a sample of the rows
objectives: [sampling, splits, updates]
difficulty: medium
draw:
  x: shuffled(distinct(1, 18, size=7))
  F: integers(10, 30, size=7)
  step: sorted(x[:5])[integers(2, 3)] - 0.5
  y: F + choice(1, -1) * sign(x - step) * integers(1, 9, size=7)
  sampled: sequence(7) <= 5
  nu: choice(0.2, 0.4, 0.5)
require:
  - all(x != t) and all(v != 0)
steps:
  r: residuals(y, F)
  x_s: x[:5]
  r_s: r[:5]
  t: best_split(x_s, r_s)
  v: leaf_means(x_s, r_s, t)
  f: stump_output(x, t, v)
  F_new: update(F, f, nu)
mistakes:
  sample-ignored:
    t: best_split(x, r)
    v: leaf_means(x, r, t)
    feedback: This fits the stump to all the rows; only the sampled ones fit the tree.
  sample-only-updated:
    F_new: where(sampled, F_new, F)
    feedback: This updates only the sampled rows; the tree is part of the model, so it moves every prediction.
symbols: {x_s: '{x^{\text{sample}}}', r_s: '{r^{\text{sample}}}'}
notes: {x_s: 'Keep only the sampled rows, 1 to 5.'}
statement: >
  Stochastic gradient boosting fits each tree to a random sample of the rows, and the others play no part in choosing its
  threshold or its leaves. This round's sample is rows 1 to 5. Fit a stump to their residuals, and add it at learning rate
  $\nu = {{ nu }}$.
table: {x: $x$, y: Response $y$, F: Prediction $F$, sampled: In the sample}
parts:
  - {answer: t, ask: Find the stump's threshold., points: 2}
  - {answer: v, ask: 'Find its leaf values, before the learning rate is applied.', labels: [left, right]}
  - {answer: F_new, ask: Find the model's new prediction for each of the seven rows., points: 2}
solution: The rows that were left out are a free check on the tree. The fall in their loss is called the out-of-bag improvement.
