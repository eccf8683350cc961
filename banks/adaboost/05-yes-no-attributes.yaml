title: Stumps on yes/no attributes
objectives: [adaboost-weights, splits]
difficulty: hard
convention: {alpha: [half, full]}
places: 3
draw:
  y: shuffled([1, 1, -1, -1, choice(1, -1), choice(1, -1)])
  x1: "shuffled(join('yes', 'yes', 'no', 'no', choice('yes', 'no', size=2)))"
  x2: "shuffled(join('yes', 'yes', 'no', 'no', choice('yes', 'no', size=2)))"
  x3: "shuffled(join('yes', 'yes', 'no', 'no', choice('yes', 'no', size=2)))"
  X: '[x1, x2, x3]'
  shares: integers(1, 6, size=5)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
require:
  - all(w > 0) and max(w) <= 0.3
  - different(errors) and 0.1 <= min(errors) <= 0.35 and max(errors) < 0.5
steps:
  errors: stump_errors(X, y, w)
  j: argmin(errors) + 1
  f: feature_stump(X, y, w, j)
  eps: errors[j - 1]
  alpha: vote_weight(eps)
  w_new: new_weights(y, f, w, eps)
symbols: {errors: e}
notes:
  j: AdaBoost takes the attribute, number $j$, with the least error.
  eps: The chosen stump's error is $\epsilon$.
statement: >
  AdaBoost is learning which mushrooms are poisonous ($y = +1$) from three yes/no attributes. Earlier rounds have left
  these weights.
table: {x1: Spotted $x_1$, x2: Smelly $x_2$, x3: Ringed $x_3$, y: Label $y$, w: Weight $w$}
parts:
  - {answer: errors, ask: Find the weighted error $e$ of the best stump on each attribute., labels: [spotted, smelly, ringed], points: 3}
  - ask: Which attribute does AdaBoost choose?
    answer: j
    shuffle: false
    options:
      - {text: Spotted, value: 1}
      - {text: Smelly, value: 2}
      - {text: Ringed, value: 3}
  - {answer: alpha, ask: Find the chosen stump's vote weight $\alpha$.}
  - {answer: w_new, ask: Find the weights for the next round., points: 2}
solution: An attribute gives two stumps, whose errors add up to 1. So the better one is never above a half.
