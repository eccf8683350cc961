title: Gradient-based one-side sampling
objectives: [sampling, second-order]
difficulty: medium
draw:
  x: distinct(1, 20, size=10)
  size: shuffled(distinct(1, 14, size=10))
  g: size * choice(1, -1, size=10)
  a: choice(0.2, 0.3, 0.4)
  b: choice(0.2, 0.3)
  luck: where(size > sorted(size)[9 - 10 * a], 99, shuffled(sequence(10)))
  drawn: luck < sorted(luck)[10 * b]
  drawn_rows: sequence(10)[drawn]
  left: integers(4, 6)
  t: (x[left - 1] + x[left]) / 2
  lam: integers(1, 2)
require:
  - any(drawn & (x < t)) and any(drawn & (x > t)) and any(top & (x < t)) and any(top & (x > t))
  - all(abs(v) >= 0.3)
steps:
  top: goss_top(g, a)
  w: goss_weights(top, drawn, a, b)
  g_w: weighted(g, w)
  v: leaf_weights(x, g_w, w, t, lam)
mistakes:
  unweighted-hessian:
    v: leaf_weights(x, g_w, sign(w), t, lam)
    feedback: This amplifies the drawn rows' gradients but not their Hessians; amplify both.
symbols: {g_w: 'g^{\text{w}}'}
notes:
  g_w: Multiply each gradient by its row's factor, to give $g^{\text{w}}$.
  v: Every Hessian is 1, so a row's weighted Hessian is just its factor $w$.
statement: >
  LightGBM fits a tree to a sample of these $n = 10$ rows by GOSS, with $a = {{ a }}$ and $b = {{ b }}$. Every row's Hessian is 1.
  The random draw picks rows {% for row in drawn_rows %}{{ row }}{{ "" if loop.last else " and " if loop.revindex == 2 else ", " }}{% endfor %}.
  The tree is a stump with threshold ${{ t }}$, and $\lambda = {{ lam }}$.
table: {x: $x$, g: Gradient $g$}
parts:
  - {answer: top, type: set, ask: 'Which rows are kept whatever the draw?'}
  - {answer: w, ask: 'Find the factor $w$ on each row''s gradient and Hessian. It is 0 for a row that is left out.'}
  - {answer: v, ask: Find the two leaf weights., labels: [left, right], points: 2}
solution: The factors add up to the number of rows. So on average the sample's sums are those of all the data.
