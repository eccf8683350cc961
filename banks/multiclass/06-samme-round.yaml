title: A round of SAMME
objectives: [multiclass, adaboost-weights]
difficulty: medium
places: 3
draw:
  K: integers(3, 6)
  names: "['A', 'B', 'C']"
  own: shuffled([0, 1, 2, integers(0, 2), integers(0, 2), integers(0, 2)])
  y: names[own]
  f: names[(own + shuffled([0, 0, 0, 1, choice(0, 1, 2), choice(0, 2)])) % 3]
  shares: integers(1, 6, size=5)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
require:
  - all(w > 0) and max(w) <= 0.35
  - 0.2 <= eps <= 0.6 and eps != 0.5
steps:
  eps: class_error(y, f, w)
  alpha: samme_weight(eps, K)
  u: samme_reweight(y, f, w, alpha)
  w_new: normalise(u)
statement: >
  SAMME is AdaBoost for several classes. Here there are $K = {{ K }}$ grades of timber{{ ", though only three appear below" if K > 3 else "" }}.
  It has just fitted the classifier $f$ to six boards with these weights.
table: {y: Grade $y$, f: Predicted $f$, w: Weight $w$}
parts:
  - {answer: eps, ask: Find the classifier's weighted error $\epsilon$.}
  - {answer: alpha, ask: Find its vote weight $\alpha$.}
  - {answer: w_new, ask: 'Find the weights for the next round, normalised to sum to 1.', points: 3}
solution: >
  The vote weight is positive whenever the error is below $(K - 1)/K$, the error of a blind guess. The wrong rows now
  hold exactly that share of the weight.
