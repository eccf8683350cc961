title: One round with three trees
objectives: [multiclass, leaves, updates]
difficulty: hard
convention: {class_hessian: scaled}
places: 3
draw:
  x: distinct(1, 20, size=7)
  label: "shuffled(join('A', 'A', 'B', 'B', 'C', 'C', choice('A', 'B', 'C')))"
  cut: shuffled(distinct(2, 5, size=3))
  t_A: (x[cut[0] - 1] + x[cut[0]]) / 2
  t_B: (x[cut[1] - 1] + x[cut[1]]) / 2
  t_C: (x[cut[2] - 1] + x[cut[2]]) / 2
  x_new: integers(2, 19)
  nu: choice(0.2, 0.4, 0.5)
  F0: 0
  p0: 1 / 3
  K: 3
require:
  - x_new != t_A and x_new != t_B and x_new != t_C
  - all(join(v_A, v_B, v_C) != 0) and different(f)
steps:
  y_A: one_hot(label, 'A')
  r_A: softmax_residual(y_A, p0)
  v_A: class_leaves(x, r_A, p0, t_A, K)
  y_B: one_hot(label, 'B')
  r_B: softmax_residual(y_B, p0)
  v_B: class_leaves(x, r_B, p0, t_B, K)
  y_C: one_hot(label, 'C')
  r_C: softmax_residual(y_C, p0)
  v_C: class_leaves(x, r_C, p0, t_C, K)
  f_A: stump_output(x_new, t_A, v_A)
  f_B: stump_output(x_new, t_B, v_B)
  f_C: stump_output(x_new, t_C, v_C)
  f: '[f_A, f_B, f_C]'
  F1: update(F0, f, nu)
  p1: softmax(F1)
symbols: {r_A: '\tilde{r}_{A}', r_B: '\tilde{r}_{B}', r_C: '\tilde{r}_{C}'}
notes: {f: Gather the three stumps' outputs for this fruit.}
statement: >
  Predict a fruit's grade, A, B or C, from its days in store. All $K = {{ K }}$ scores start at $F_0 = {{ F0 }}$, so every
  probability is $p_0 = {{ p0 }}$. Suppose that the first round's stumps split at ${{ t_A }}$ for class A, at ${{ t_B }}$ for class B
  and at ${{ t_C }}$ for class C. The learning rate is $\nu = {{ nu }}$.
table: {x: Days $x$, label: Grade}
parts:
  - {answer: v_A, ask: 'Find the leaf values of class A''s stump, before the learning rate is applied.', labels: [left, right]}
  - {answer: v_B, ask: 'Find those of class B''s stump, also before the learning rate.', labels: [left, right]}
  - {answer: v_C, ask: 'Find those of class C''s stump, also before the learning rate.', labels: [left, right]}
  - {answer: F1, ask: 'Find the three scores after this round, for a fruit with $x_{\text{new}} = {{ x_new }}$ days.', labels: [A, B, C]}
  - {answer: p1, ask: Find that fruit's three probabilities., labels: [A, B, C], points: 2}
solution: The three trees are fitted apart, but the classes share one denominator, so raising one score lowers the other probabilities.
