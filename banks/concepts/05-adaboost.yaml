title: How AdaBoost uses its weights
objectives: [adaboost-weights, adaboost-vote]
difficulty: medium
statement: 'AdaBoost has just added a classifier with a weighted error $0 \lt \epsilon \lt \tfrac{1}{2}$, and no shrinkage. It has multiplied the weights of the rows that the classifier got wrong by $(1 - \epsilon)/\epsilon$, and then normalised all the row weights to add up to 1.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: Every row that it got wrong has gained weight., correct: true, group: wrong, why: 'In all, each is divided by $2\epsilon$, which is below 1.'}
      - {text: 'On the new weights, its weighted error is exactly $\tfrac{1}{2}$.', correct: true, group: again, why: Its wrong rows now hold half of the weight.}
      - {text: Any two rows that it got wrong keep the ratio of their weights., correct: true, group: ratio, why: Both are multiplied by the same factor.}
      - {text: No row's weight has fallen to zero., correct: true, group: kept, why: Each is multiplied by a positive factor.}
      - {text: 'An error nearer to $\tfrac{1}{2}$ would have left the normalised row weights nearer to the old ones.', correct: true, group: half, why: With the normalising the factors are $1/(2\epsilon)$ and $1/(2(1 - \epsilon))$.}
      - {text: 'On the old weights, reversing its outputs would give the error $1 - \epsilon$.', correct: true, why: Right and wrong rows would change places.}
      - {text: 'In the final vote, one classifier can outweigh two others.', correct: true, why: It does if its vote weight is more than theirs together.}
      - {text: Its vote weight is the same at every point that it classifies., correct: true, why: The vote weight comes from its error alone.}
      - {text: 'A row that it got wrong may have less weight than before, once the weights are normalised.', mistake: wrong-direction, group: wrong, why: 'In all, each is divided by $2\epsilon$, which is below 1.'}
      - {text: 'On the new weights, its weighted error is still $\epsilon$.', group: again, why: Its wrong rows now hold half of the weight.}
      - {text: 'The rows that it got wrong end up with equal weights, whatever they had before.', mistake: weights-reset, group: ratio, why: 'Each keeps its own weight, times a common factor.'}
      - {text: A vote weight cannot be larger than 1., why: It grows without limit as the error nears 0.}
      - {text: 'A classifier with the error $\tfrac{1}{2}$ would get the vote weight $\tfrac{1}{2}$.', group: half, why: 'It is no better than chance, and gets $\ln 1 = 0$.'}
      - {text: The next classifier is fitted only to the rows that this one got wrong., group: kept, why: 'It sees every row, with the new weights.'}
      - {text: Its vote weight is sure to be larger than those of the earlier classifiers., why: 'That depends on their errors, not on their order.'}
      - {text: The vote weights are normalised to add up to 1 after each round., mistake: normalised-vote, why: Only the row weights are. Each vote weight is fixed in its own round.}
      - {text: The rows that it got wrong now hold half of the total weight., correct: true, group: weights, practice: true, why: 'Their weights are divided by $2\epsilon$.'}
      - {text: A smaller error would have given it a larger vote., correct: true, practice: true, why: 'The vote grows with $\ln((1 - \epsilon)/\epsilon)$.'}
      - {text: Every row that it got right has lost weight., correct: true, group: weights, practice: true, why: 'Each is divided by $2(1 - \epsilon)$, which is above 1.'}
      - {text: Doubling every classifier's vote weight would change no predicted class., correct: true, practice: true, why: The sign of the score is unchanged.}
      - {text: Its vote weight is positive., correct: true, practice: true, why: It does better than chance.}
      - {text: A mislabelled row can come to hold much of the weight., correct: true, practice: true, why: It gains weight in every round that gets it wrong.}
      - {text: The rows that it got right have gained weight., mistake: wrong-direction, group: weights, practice: true, why: It is the wrong rows that gain.}
      - {text: 'Its error $\epsilon$ is always the share of rows that it got wrong.', mistake: unweighted-error, practice: true, why: It is the share of the weight.}
      - {text: The final class is a simple majority of the classifiers., mistake: unweighted-vote, practice: true, why: Each vote is weighted.}
      - {text: The weights are made equal again before the next classifier is fitted., mistake: weights-reset, group: weights, practice: true, why: They carry over; that is how AdaBoost remembers.}
      - {text: The rows that it got right are dropped from the next round., group: weights, practice: true, why: 'They stay, with less weight.'}
      - {text: Earlier classifiers' vote weights are now worked out again., practice: true, why: Each vote weight is fixed in its own round.}
