title: SAMME's final vote
objectives: [multiclass, adaboost-vote]
difficulty: easy
places: 3
draw:
  classes: "['jazz', 'folk', 'rock']"
  eps: shuffled(distinct(2, 12, size=5)) / 20
  order: shuffled(classes)
  f: order[shuffled([0, 0, choice(0, 1), 1, 2])]
  heads: '[sum(f == classes[0]), sum(f == classes[1]), sum(f == classes[2])]'
  upset: choice(0, 1)
  K: 3
require:
  - max(V) - median(V) >= 0.1
  - upset == 0 or heads[argmax(V)] < max(heads)  # so that counting heads often gives another class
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
