title: Choosing a stump under weights
objectives: [adaboost-weights, splits]
difficulty: hard
places: 3
draw:
  x: distinct(1, 12, size=5)
  y: shuffled([1, 1, -1, -1, choice(1, -1)])
  shares: integers(1, 6, size=4)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
require:
  - all(w > 0) and max(w) <= 0.4
  - 0.1 <= error <= 0.3
steps:
  t: best_stump(x, y, w)
  f: stump_classes(x, y, w, t)
  error: weighted_error(y, f, w)
  w_new: new_weights(y, f, w, error)
symbols: {error: \epsilon}
statement: AdaBoost is learning which parts fail inspection ($y = +1$) from their hours of use. Earlier rounds have left these weights.
table: {x: Hours $x$, y: Label $y$, w: Weight $w$}
parts:
  - {answer: t, ask: Find the best stump's threshold., points: 2}
  - {answer: error, ask: Find its weighted error.}
  - {answer: w_new, ask: Find the weights for the next round., points: 2}
