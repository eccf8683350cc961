title: A histogram for free
objectives: [histograms, second-order]
difficulty: medium
convention: {boundary: left}
draw:
  G_A: nonzero(-9, 9, size=4)
  H_A: integers(1, 4, size=4)
  G_P: G_A + nonzero(-14, 14, size=4)
  H_P: H_A + integers(3, 9, size=4)
  gap: choice(5, 10, 20, 25)
  edges: gap * (integers(0, 3) + [1, 2, 3])
  x: join(edges, edges[2] + gap)
  lam: integers(1, 3)
require:
  - all(abs(w) >= 0.2) and w[0] * w[1] < 0
steps:
  G: G_P - G_A
  H: H_P - H_A
  t: best_edge(G, H, edges, lam)
  w: leaf_weights(x, G, H, t, lam)
statement: >
  A node $P$ has been split, on some other feature, into a small child $A$ and a large child $B$. LightGBM passes over the
  rows of $A$ only. The table gives the bins of the feature $x$ from left to right, and the edges between them are
  {{ edges[0] }}, {{ edges[1] }} and {{ edges[2] }}. Take $\lambda = {{ lam }}$.
row_name: Bin
table: {G_P: $G$ in $P$, H_P: $H$ in $P$, G_A: $G$ in $A$, H_A: $H$ in $A$}
parts:
  - {answer: G, ask: Find each bin's sum of gradients in $B$.}
  - {answer: H, ask: Find each bin's sum of Hessians in $B$.}
  - {answer: t, ask: Find the edge with the highest gain for splitting $B$., points: 2}
  - {answer: w, ask: Find the weights of the two leaves that it makes., labels: [left, right]}
solution: Each row of the parent is in just one child. So only the smaller child is ever counted, which saves half the work or more.
