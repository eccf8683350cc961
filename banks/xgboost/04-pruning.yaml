title: Pruning with γ
objectives: [regularisation]
difficulty: medium
convention: {prune: [after, during]}
draw:
  gamma: 5 * integers(4, 12)
  gains: gamma + nonzero(-15, 15, size=4)
require:
  - any(gains < gamma) and any(gains > gamma) and different(gains)
steps:
  kept: splits_kept(gains, gamma)
  leaves: kept + 1
symbols: {kept: K, leaves: T}
statement: >
  A tree could make the four splits below. Row 1 is the root, and each later split divides one child of the split
  before it; the other child is a leaf. The threshold on the gain is $\gamma = {{ gamma }}$.
table: {gains: Gain}
parts:
  - {answer: kept, ask: 'How many of the splits are in the final tree?', points: 2}
  - {answer: leaves, ask: 'How many leaves, $T$, does it have?'}
solution: Pruning upwards keeps a weak split that opens the way to a strong one. Stopping early never finds the strong one.
