title: Shapley values of a small tree
objectives: [interpretation, shapley]
difficulty: hard
places: 3
draw:
  T: branch(1, integers(2, 3) + 0.5, branch(2, integers(3, 6) + 0.5, integers(11, 17), integers(4, 9)), branch(2, integers(3, 6) + 0.5, integers(26, 36), integers(17, 23)))
  share: choice(4, 8, 10, 12, 16)
  first: integers(1, share - 1)
  third: integers(1, 19 - share)
  covers: '[first, share - first, third, 20 - share - third] * choice(1, 2, 5)'
  x: '[integers(1, 5), integers(1, 9)]'
require:
  - all(abs(phi) >= 0.8)
steps:
  v: subset_values(T, covers, x)
  phi: shapley_values(v)
symbols: {v: '\mathrm{val}'}
statement: >
  The tree below predicts rents, in hundreds of dollars, from rooms $x_1$ and distance $x_2$. From left to right, its leaves
  hold {{ covers[0] }}, {{ covers[1] }}, {{ covers[2] }} and {{ covers[3] }} training rows. Explain its prediction for a flat with
  $x_1 = {{ x[0] }}$ and $x_2 = {{ x[1] }}$.
figures:
  - {type: tree, tree: T, caption: The model}
parts:
  - {answer: v, ask: 'Find $\mathrm{val}(S)$ for each set $S$ of known features.', labels: [neither, rooms only, distance only, both], points: 4}
  - {answer: phi, ask: Find each feature's Shapley value $\phi$., labels: [rooms, distance], points: 2}
solution: The two values add up to this flat's prediction less the average one. XGBoost gives them with `pred_contribs=True`.
