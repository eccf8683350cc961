title: A stump for three classes
objectives: [multiclass, adaboost-weights, splits]
difficulty: hard
places: 3
draw:
  x: distinct(1, 16, size=6)
  y: "shuffled(join('A', 'B', 'C', choice('A', 'B', 'C', size=3)))"
  shares: integers(1, 7, size=5)
  w: shuffled(join(shares, 20 - sum(shares))) / 20
  K: 3
require:
  - all(w > 0) and max(w) <= 0.35
  - 0.15 <= eps <= 0.45
steps:
  t: best_class_stump(x, y, w)
  f: majority_classes(x, y, w, t)
  wrong: f != y
  eps: sum(w[wrong])
  alpha: samme_weight(eps, K)
mistakes:
  unweighted-error: {eps: mean(wrong), feedback: This counts the wrong rows; add their weights.}
statement: >
  SAMME is learning which of $K = {{ K }}$ bird species a call comes from, by the call's length. Earlier rounds have left
  these weights.
table: {x: Length $x$, y: Species $y$, w: Weight $w$}
figures:
  - {type: scatter, x: x, class: y}
parts:
  - {answer: t, ask: Find the best stump's threshold., points: 2}
  - {answer: wrong, type: set, ask: 'Which rows does that stump get wrong?'}
  - {answer: eps, ask: Find its weighted error $\epsilon$.}
  - {answer: alpha, ask: Find its vote weight $\alpha$.}
solution: A stump predicts at most two classes, so with three it is always wrong somewhere. SAMME asks only that it beat a blind guess.
