title: Predicting at a new point
objectives: [prediction]
difficulty: easy
draw:
  F0: integers(12, 40)
  t1: integers(2, 8) + 0.5
  t2: integers(2, 8) + 0.5
  v1: choice(1, -1) * [-1, 1] * integers(2, 8, size=2)
  v2: choice(1, -1) * [-1, 1] * integers(1, 4, size=2)
  nu: choice(0.1, 0.2, 0.5)
  x: integers(1, 10)
require:
  - t1 != t2
steps:
  f1: stump_output(x, t1, v1)
  f2: stump_output(x, t2, v2)
  outputs: '[f1, f2]'
  F: ensemble_prediction(F0, outputs, nu)
symbols: {outputs: f}
statement: |
  A model predicts rent, in hundreds of dollars, from the floor $x$ that a flat is on. It starts at $F_0 = {{ F0 }}$,
  and adds two stumps with learning rate $\nu = {{ nu }}$.

  - Stump 1 has threshold ${{ t1 }}$, left leaf ${{ v1[0] }}$ and right leaf ${{ v1[1] }}$.
  - Stump 2 has threshold ${{ t2 }}$, left leaf ${{ v2[0] }}$ and right leaf ${{ v2[1] }}$.

  A new flat is on floor $x = {{ x }}$.
parts:
  - {answer: outputs, ask: 'Find each stump''s output for it, before the learning rate is applied.', labels: [stump 1, stump 2]}
  - {answer: F, ask: Find the model's prediction., points: 2}
