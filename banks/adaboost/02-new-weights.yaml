title: Reweighting the rows
objectives: [adaboost-weights]
difficulty: medium
convention: {alpha: [half, full]}
places: 3
draw:
  y: shuffled([1, -1, choice(1, -1), choice(1, -1)])
  h: y * shuffled([1, 1, -1, choice(1, -1)])
  shares: integers(2, 7, size=3)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
require:
  - all(w >= 0.1) and max(w) <= 0.5
  - 0.15 <= error <= 0.4
steps:
  error: weighted_error(y, h, w)
  alpha: vote_weight(error)
  u: reweight(y, h, w, alpha)
  w_new: normalise(u)
symbols: {h: f, error: \epsilon}
statement: AdaBoost has just fitted the classifier $f$ to four loan applications with the weights below.
table: {y: Label $y$, h: Output $f$, w: Weight $w$}
parts:
  - {answer: alpha, ask: Find the classifier's vote weight $\alpha$.}
  - {answer: u, ask: Find the new weights $u$ before normalising., points: 2}
  - {answer: w_new, ask: Normalise them to sum to 1., points: 2}
solution: The wrong rows now hold exactly half of the weight, so the same classifier would be no better than chance next round.
