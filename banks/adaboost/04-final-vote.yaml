title: The final vote
objectives: [adaboost-vote, prediction]
difficulty: medium
convention: {alpha: [half, full]}
places: 3
draw:
  order: shuffled([0, 1, 2])
  errors: join(integers(9, 22), distinct(23, 41, size=2))[order] / 100
  h: choice(1, -1) * [1, -1, -1][order]  # the best classifier stands alone, and wins about half the time
require:
  - abs(score) > 0.1
steps:
  alpha: vote_weight(errors)
  score: vote(alpha, h)
  label: sign(score)
symbols: {h: f, errors: \epsilon, score: F, label: '\hat{y}'}
statement: AdaBoost has fitted three classifiers. Their outputs for one new email are shown.
row_name: Classifier
table: {errors: Error $\epsilon$, h: Output $f$}
parts:
  - {answer: alpha, ask: Find each classifier's vote weight., points: 1.5}
  - {answer: score, ask: Find the ensemble's score $F$ for the email., points: 1.5}
  - ask: Which class, $\hat{y}$, does the ensemble predict?
    answer: label
    options:
      - {text: 'Spam, $+1$', value: 1}
      - {text: 'Not spam, $-1$', value: -1}
solution: The vote is weighted, so one accurate classifier can outvote two weak ones.
