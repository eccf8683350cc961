title: SAMME's final vote
objectives: [multiclass, adaboost-vote]
difficulty: easy
places: 3
draw:
  classes: "['jazz', 'folk', 'rock']"
  order: shuffled([0, 1, 2, 3, 4])
  # Three weak classifiers agree, and about half the time a strong one outvotes them.
  eps: join(distinct(6, 12, size=3), distinct(1, 5, size=2))[order] / 20
  f: shuffled(classes)[[0, 0, 0, 1, 2][order]]
  K: 3
require:
  - max(V) - median(V) >= 0.1
steps:
  alpha: samme_weight(eps, K)
  V: class_votes(alpha, f, classes)
  winner: classes[argmax(V)]
symbols: {winner: '\hat{y}'}
statement: >
  SAMME has trained five classifiers to sort songs into $K = {{ K }}$ classes. The table gives each one's
  weighted error in training and its prediction for a new song.
row_name: Classifier
table: {eps: Error $\epsilon$, f: Prediction $f$}
parts:
  - {answer: alpha, ask: Find each classifier's vote weight $\alpha$., points: 2}
  - {answer: V, ask: Find each class's total vote $V$., labels: [jazz, folk, rock], points: 2}
  - {answer: winner, ask: 'Which class, $\hat{y}$, does the ensemble predict?', options: [jazz, folk, rock], shuffle: false}
solution: A classifier with an error above a half still has a positive vote here, since a blind guess is wrong two times in three.
