title: Splitting on a histogram
objectives: [histograms, second-order]
difficulty: medium
convention: {boundary: left}
draw:
  x: shuffled(join(distinct(1, 9, size=2), distinct(11, 19, size=2), distinct(21, 29, size=2), distinct(31, 39, size=2), choice(10, 20, 30)))
  g: nonzero(-7, 7, size=9)
  h: integers(1, 3, size=9)
  edges: [10, 20, 30]
  lam: integers(1, 3)
require:
  - all(G != 0) and gain >= 3
steps:
  G: bin_sums(x, g, edges)
  H: bin_sums(x, h, edges)
  t: best_edge(G, H, edges, lam)
  gain: edge_gain(G, H, edges, t, lam)
statement: >
  LightGBM does not try every threshold. It puts $x$ into four bins, numbered from the left, with edges at 10, 20 and 30,
  and keeps only each bin's sums. Take $\lambda = {{ lam }}$.
table: {x: $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: G, ask: Find each bin's sum of gradients., labels: [bin 1, bin 2, bin 3, bin 4]}
  - {answer: H, ask: Find each bin's sum of Hessians., labels: [bin 1, bin 2, bin 3, bin 4]}
  - {answer: t, ask: Find the edge with the highest gain., points: 2}
  - {answer: gain, ask: Find its gain.}
solution: After one pass over the rows, the search takes a time that depends on the number of bins, however many rows there are.
