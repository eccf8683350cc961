title: Sharing a prediction among three features
objectives: [interpretation, shapley]
difficulty: medium
draw:
  S: "['none', 'x₁', 'x₂', 'x₃', 'x₁, x₂', 'x₁, x₃', 'x₂, x₃', 'all three']"
  base: integers(30, 60)
  alone: nonzero(-9, 12, size=3)
  together: nonzero(-6, 6, size=3)
  v: base + join(0, alone, alone[0] + alone[1] + together[0], alone[0] + alone[2] + together[1], alone[1] + alone[2] + together[2], sum(alone) + sum(together) + nonzero(-6, 6))
require:
  - all(abs(phi) >= 0.5) and abs(total) >= 1
steps:
  phi: shapley_values(v)
  total: sum(phi)
symbols: {total: \Phi, v: '\mathrm{val}'}
statement: >
  A boosted model predicts a delivery's time in minutes from three features, $x_1$, $x_2$ and $x_3$.
  For one delivery, the table gives $\mathrm{val}(S)$, the
  model's expected prediction when only the features in $S$ are known.
row_name: Subset
table: {S: Known features $S$, v: '$\mathrm{val}(S)$'}
parts:
  - {answer: phi, ask: Find each feature's Shapley value $\phi$., labels: [feature 1, feature 2, feature 3], points: 3}
  - {answer: total, ask: Find the sum $\Phi$ of the three.}
solution: >
  Of the six orders, a feature comes first in two, last in two, and just after each other feature in one. In every order the
  changes add up to the last subset's value less the first's, so the Shapley values do too.
