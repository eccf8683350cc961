title: Choosing a loss
objectives: [robust-losses, starting-value]
difficulty: medium
statement: >
  A row has the response $y$ and the score $F$, the model's raw output, and its residual is $y - F$. Huber loss is quadratic
  for small residuals and linear for large ones, and changes form where their size is $\delta$. Quantile loss aims at the
  $q$-quantile of the responses. Log loss is $-y \ln p - (1 - y) \ln(1 - p)$, for a label $y$ of 0 or 1 and the probability
  $p = 1/(1 + e^{-F})$. With a log link, the expected count is $e^F$.
parts:
  - ask: Which statement about losses is true?
    show: 4
    options:
      - {text: No constant has a lower total squared loss than the mean., correct: true, group: best, why: 'The residuals about the mean add up to zero, so the slope is zero there.'}
      - {text: 'Under absolute loss, all rows with a non-zero residual have gradients of one size.', correct: true, group: absolute, why: Each is $1$ or $-1$.}
      - {text: 'For a residual within $\pm\delta$, Huber loss equals half the squared error.', correct: true, group: huber, why: It becomes a straight line only beyond $\delta$.}
      - {text: Quantile loss with $q = 0.5$ is half the absolute loss., correct: true, group: quantile, why: Both sides cost 0.5 a unit.}
      - {text: 'Under log loss, the negative gradient for the score is the label less the probability.', correct: true, group: log, why: It is $y - p$.}
      - {text: 'With a log link, adding a tree multiplies the expected count by a positive factor.', correct: true, group: poisson, why: Adding to a log multiplies the number itself.}
      - {text: No constant ever has a lower total squared loss than the median., mistake: median-for-mean, group: best, why: 'The mean does, whenever the two differ.'}
      - {text: 'Under absolute loss, the best value for a leaf is always the mean of its residuals.', mistake: mean-for-median, group: absolute, why: It is their median.}
      - {text: 'For a residual beyond $\pm\delta$, Huber loss stops growing.', group: huber, why: It grows in a straight line. It is the gradient that stops growing.}
      - {text: A smaller $\delta$ makes Huber loss agree with half the squared error on more residuals., group: huber, why: They agree only within $\pm\delta$.}
      - {text: Quantile loss with $q = 0.1$ charges more for predicting too low than too high., mistake: wrong-tail, group: quantile, why: A shortfall costs 0.1 a unit and an excess 0.9.}
      - {text: 'Under log loss, the best starting score is the share of labels that are 1.', mistake: probability-for-log-odds, why: It is the log-odds of that share.}
      - {text: 'Under log loss, the negative gradient for the score is the label less the score.', mistake: log-odds-for-probability, group: log, why: The score must first be turned into a probability.}
      - {text: 'With a log link, a negative score can give a negative expected count.', group: poisson, why: 'The count is $e^F$, which is always positive.'}
      - {text: 'With a log link, the best starting score under Poisson loss is the mean count.', mistake: no-log, why: It is the log of the mean count.}
      - {text: Making the largest of five responses larger still can move their median., why: 'The median is the third in order, which stays where it is.'}
      - {text: The median minimises the total absolute loss., correct: true, group: best, practice: true, why: At the median as many rows pull up as pull down.}
      - {text: 'Under Huber loss, no row''s negative gradient exceeds $\delta$ in size.', correct: true, group: huber, practice: true, why: 'Beyond $\delta$ the loss is a straight line.'}
      - {text: Quantile loss with $q = 0.9$ charges more for predicting too low than too high., correct: true, group: quantile, practice: true, why: A shortfall costs 0.9 a unit and an excess 0.1.}
      - {text: 'Under log loss, trees add to the log-odds.', correct: true, group: log, practice: true, why: That keeps every probability between 0 and 1.}
      - {text: 'With a log link, a Poisson model''s expected count is always positive.', correct: true, practice: true, why: It is $e^F$.}
      - {text: The mean always minimises the total absolute loss., mistake: mean-for-median, group: best, practice: true, why: The mean minimises squared loss.}
      - {text: 'Under absolute loss, a row twice as far off has twice the gradient.', mistake: raw-residual, practice: true, why: Only the sign of the residual counts.}
      - {text: Huber loss ignores large residuals altogether., group: huber, practice: true, why: 'They still pull, but by no more than $\delta$.'}
      - {text: 'Under log loss, trees add directly to the probability.', mistake: probability-for-log-odds, group: log, practice: true, why: They add to the log-odds.}
      - {text: Squared loss is less affected by outliers than absolute loss., practice: true, why: Its gradient grows without limit.}
      - {text: Quantile loss with $q = 0.9$ aims to be below nine responses in ten., mistake: wrong-tail, group: quantile, practice: true, why: It aims to be above nine in ten.}
  - ask: A model is trained again on the same rows with another loss. Which of these depends on the loss?
    show: 4
    options:
      - {text: The Hessians that a second-order tree uses, correct: true, why: They are the loss's second derivatives.}
      - {text: The split that the first tree chooses, correct: true, why: The tree is fitted to the loss's negative gradients.}
      - {text: How hard an outlier pulls on the next tree, correct: true, why: 'Squared loss lets the pull grow, and absolute loss caps it.'}
      - {text: Whether the starting constant is the mean response, correct: true, why: 'It is under squared loss, and is the median under absolute loss.'}
      - {text: The round with the lowest validation loss, correct: true, why: Both the trees and the measure of them change.}
      - {text: Whether two rows with the same features get the same prediction, why: 'They always do, since they reach the same leaves.'}
      - {text: The number of candidate thresholds on a feature at the root, why: They lie between the feature's values.}
      - {text: The number of leaves that one row reaches in a tree, why: 'It is one, under every loss.'}
      - {text: The order of the rows when sorted by a feature, why: That comes from the feature alone.}
      - {text: The effect on the predictions of measuring a feature in other units, why: 'It has none, since a split uses only the feature''s order.'}
      - {text: How many different outputs a stump can have at most, why: 'It is two, under every loss.'}
      - {text: The pseudo-residuals that each tree is fitted to, correct: true, practice: true, why: They are the loss's negative gradients.}
      - {text: The best starting constant, correct: true, practice: true, why: It may be a mean or a median or a quantile.}
      - {text: The rule for a leaf's value, correct: true, practice: true, why: A leaf aims to minimise the chosen loss.}
      - {text: That trees are added one at a time, practice: true, why: The loop is the same for every loss.}
      - {text: The candidate thresholds at the root, practice: true, why: They come from the features alone.}
      - {text: That each tree's output is multiplied by the learning rate, practice: true, why: Shrinkage does not depend on the loss.}
      - {text: That earlier trees are left as they are, practice: true, why: Boosting is stagewise for every loss.}
