title: Keeping a deeper tree monotone
objectives: [monotone, second-order]
difficulty: hard
draw:
  x1: [0, 0, 1, 1]
  x2: [0, 1, 0, 1]
  on_left: x1 == 0
  direction: choice(1, -1)
  H: integers(2, 9, size=4)
  swing: choice(1, -1) * [1, -1, -1, 1] * integers(3, 7, size=4)
  G: -H * (direction * [-1, -1, 1, 1] * integers(2, 3) + swing + integers(-3, 3)) + integers(-2, 2, size=4)
  t: 0.5
  lam: integers(1, 2)
require:
  - direction * (u[1] - u[0]) >= 1 and split_gain(x1, G, H, t, lam) - 1 > split_gain(x2, G, H, t, lam) > 0.1
  - sum(w != v) == 2 and all(abs(v - m) >= 0.2) and all(G != 0) and abs(m) >= 0.1
  - abs(w[0] - w[1]) >= 1.5 and abs(w[2] - w[3]) >= 1.5
steps:
  u: leaf_weights(x1, G, H, t, lam)
  m: (u[0] + u[1]) / 2
  v: -G / (H + lam)
  w: monotone_leaves(v, on_left, m, direction)
mistakes:
  dropped-lambda: {v: -G / H, feedback: This leaves out $\lambda$; add it to each sum of Hessians.}
notes: {v: 'Let $v$ be the weights that the leaves would have with no constraint.'}
statement: >
  A tree's output must never **{{ "fall" if direction > 0 else "rise" }}** as $x_1$ rises, and $x_2$ is free. The root splits on
  $x_1$ at ${{ t }}$, and each child then splits on $x_2$. The table gives the four leaves. To keep the constraint, XGBoost
  sets a bound $m$ midway between the weights that the root's two children would have as leaves. The leaves under the left
  child must then weigh at {{ "most" if direction > 0 else "least" }} $m$, and those under the right child at {{ "least" if direction > 0 else "most" }} $m$. Take $\lambda = {{ lam }}$.
row_name: [Leaf, Leaves]
table: {x1: $x_1$, x2: $x_2$, G: Gradients $G$, H: Hessians $H$}
parts:
  - {answer: u, ask: Find the weights $u$ that the root's two children would have as leaves., labels: [left, right], points: 2}
  - {answer: m, ask: Find the bound $m$.}
  - {answer: w, ask: Find the four leaves' weights $w$ under the constraint., points: 3}
solution: >
  Every leaf on one side of the root now lies at or below $m$, and every leaf on the other at or above it. So the
  constraint holds whatever $x_2$ is, though the bound is often stricter than it need be.
