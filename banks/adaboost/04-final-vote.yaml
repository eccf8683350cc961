title: The final vote
objectives: [adaboost-vote, prediction]
difficulty: medium
convention: {alpha: [half, full]}
places: 3
draw:
  errors: integers(5, 45, size=3) / 100
  h: shuffled([1, -1, choice(1, -1)])
require:
  - different(errors) and abs(score) > 0.1
steps:
  alpha: vote_weight(errors)
  score: vote(alpha, h)
  label: sign(score)
symbols: {errors: \epsilon, score: F, label: '\hat{y}'}
statement: AdaBoost has fitted three classifiers, one to a row of the table. Their outputs for one new email are shown.
table: {errors: Error $\epsilon$, h: Output $h$}
parts:
  - {answer: alpha, ask: Find each classifier's vote weight., points: 1.5}
  - {answer: score, ask: Find the ensemble's score for the email., points: 1.5}
  - ask: Which class does the ensemble predict?
    answer: label
    options:
      - {text: 'Spam, $+1$', value: 1}
      - {text: 'Not spam, $-1$', value: -1}
solution: The vote is weighted, so one accurate classifier can outvote two weak ones.
