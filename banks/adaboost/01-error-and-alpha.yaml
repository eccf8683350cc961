title: A classifier's error and vote weight
objectives: [adaboost-weights]
difficulty: easy
convention: {alpha: [half, full]}
places: 3
draw:
  y: shuffled([1, 1, -1, -1, choice(1, -1)])
  h: y * shuffled([1, 1, 1, -1, -1])
  shares: integers(1, 6, size=4)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
require:
  - all(w > 0) and max(w) <= 0.45
  - error < 0.5
steps:
  error: weighted_error(y, h, w)
  alpha: vote_weight(error)
symbols: {h: f, error: \epsilon}
statement: Some rounds into AdaBoost, five emails have the weights below. The new classifier $f$ marks spam as $+1$.
table: {y: Label $y$, h: Output $f$, w: Weight $w$}
parts:
  - {answer: error, ask: Find the classifier's weighted error.}
  - {answer: alpha, ask: Find its vote weight $\alpha$.}
