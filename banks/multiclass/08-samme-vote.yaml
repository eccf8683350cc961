title: SAMME's final vote
objectives: [multiclass, adaboost-vote]
difficulty: easy
places: 3
draw:
  classes: "['jazz', 'folk', 'rock']"
  eps: shuffled(distinct(2, 12, size=5)) / 20
  f: shuffled(join(classes, choice(classes, size=2)))
  K: 3
require:
  - max(V) - median(V) >= 0.1
steps:
  alpha: samme_weight(eps, K)
  V: class_votes(alpha, f, classes)
  winner: classes[argmax(V)]
symbols: {classes: k, winner: '\hat{y}'}
statement: >
  SAMME has trained five classifiers to sort songs into $K = {{ K }}$ classes. Each row below is one classifier, with its
  weighted error in training and its prediction for a new song.
table: {eps: Error $\epsilon$, f: Prediction $f$}
parts:
  - {answer: alpha, ask: Find each classifier's vote weight $\alpha$., points: 2}
  - {answer: V, ask: Find each class's total vote $V$., labels: [jazz, folk, rock], points: 2}
  - {answer: winner, ask: 'Which class does the ensemble predict?', options: [jazz, folk, rock], shuffle: false}
solution: A classifier with an error above a half still has a positive vote here, since a blind guess is wrong two times in three.
