title: How AdaBoost uses its weights
objectives: [adaboost-weights, adaboost-vote]
difficulty: medium
statement: 'AdaBoost has just added a classifier with a weighted error $0 \lt \epsilon \lt \tfrac{1}{2}$, and has normalised the row weights.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: The rows that it got wrong now hold half of the total weight., correct: true, why: 'Their weights are divided by $2\epsilon$.'}
      - {text: A smaller error would have given it a larger vote., correct: true, why: 'The vote grows with $\ln((1 - \epsilon)/\epsilon)$.'}
      - {text: Every row that it got right has lost weight., correct: true, why: 'Each is divided by $2(1 - \epsilon)$, which is above 1.'}
      - {text: Doubling every classifier's vote weight would change no predicted class., correct: true, why: The sign of the score is unchanged.}
      - {text: Its vote weight is positive., correct: true, why: It does better than chance.}
      - {text: A mislabelled row can come to hold much of the weight., correct: true, why: It gains weight in every round that gets it wrong.}
      - {text: The rows that it got right have gained weight., mistake: wrong-direction, why: It is the wrong rows that gain.}
      - {text: 'Its error $\epsilon$ is always the share of rows that it got wrong.', mistake: unweighted-error, why: It is the share of the weight.}
      - {text: The final class is a simple majority of the classifiers., mistake: unweighted-vote, why: Each vote is weighted.}
      - {text: The weights are made equal again before the next classifier is fitted., mistake: weights-reset, why: They carry over; that is how AdaBoost remembers.}
      - {text: The rows that it got right are dropped from the next round., why: 'They stay, with less weight.'}
      - {text: Earlier classifiers' vote weights are now worked out again., why: Each vote weight is fixed in its own round.}
