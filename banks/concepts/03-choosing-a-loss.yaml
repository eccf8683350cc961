title: Choosing a loss
objectives: [robust-losses, starting-value]
difficulty: medium
parts:
  - ask: Which statement about losses is true?
    show: 4
    options:
      - {text: The median minimises the total absolute loss., correct: true, why: At the median as many rows pull up as pull down.}
      - {text: 'Under Huber loss, no row''s negative gradient exceeds $\delta$ in size.', correct: true, why: 'Beyond $\delta$ the loss is a straight line.'}
      - {text: Quantile loss with $q = 0.9$ charges more for predicting too low than too high., correct: true, why: A shortfall costs 0.9 a unit and an excess 0.1.}
      - {text: 'Under log loss, trees add to the log-odds.', correct: true, why: That keeps every probability between 0 and 1.}
      - {text: 'With a log link, a Poisson model''s expected count is always positive.', correct: true, why: It is $e^F$.}
      - {text: The mean always minimises the total absolute loss., mistake: mean-for-median, why: The mean minimises squared loss.}
      - {text: 'Under absolute loss, a row twice as far off has twice the gradient.', mistake: raw-residual, why: Only the sign of the residual counts.}
      - {text: Huber loss ignores large residuals altogether., why: 'They still pull, but by no more than $\delta$.'}
      - {text: 'Under log loss, trees add directly to the probability.', mistake: probability-for-log-odds, why: They add to the log-odds.}
      - {text: Squared loss is less affected by outliers than absolute loss., why: Its gradient grows without limit.}
      - {text: Quantile loss with $q = 0.9$ aims to be below nine responses in ten., mistake: wrong-tail, why: It aims to be above nine in ten.}
  - ask: Which of these changes when the loss is changed and all else is kept?
    show: 4
    options:
      - {text: The pseudo-residuals that each tree is fitted to, correct: true, why: They are the loss's negative gradients.}
      - {text: The best starting constant, correct: true, why: It may be a mean or a median or a quantile.}
      - {text: The rule for a leaf's value, correct: true, why: A leaf aims to minimise the chosen loss.}
      - {text: That trees are added one at a time, why: The loop is the same for every loss.}
      - {text: The candidate thresholds at the root, why: They come from the features alone.}
      - {text: That each tree's output is multiplied by the learning rate, why: Shrinkage does not depend on the loss.}
      - {text: That earlier trees are left as they are, why: Boosting is stagewise for every loss.}
