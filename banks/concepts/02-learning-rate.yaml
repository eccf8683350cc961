title: Learning rate and rounds
objectives: [shrinkage, early-stopping]
difficulty: medium
statement: 'A boosting model fits least-squares trees to all its training rows, with a learning rate $0 \lt \nu \le 1$.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: A smaller rate usually needs more rounds to reach the same training loss., correct: true, why: Each tree removes a smaller share of the residual.}
      - {text: The training loss never rises from one round to the next., correct: true, why: 'A leaf holds its mean residual, and any share of it up to 1 lowers that leaf''s squared error or leaves it alone.'}
      - {text: The validation loss can rise while the training loss falls., correct: true, why: That is overfitting.}
      - {text: A round can make one training row's error larger., correct: true, why: A row can share a leaf with rows whose residuals have the other sign.}
      - {text: Changing the rate can change where later trees split., correct: true, why: It changes the residuals that they are fitted to.}
      - {text: The first tree's splits do not depend on the rate., correct: true, why: The rate is applied only after that tree is fitted.}
      - {text: The model does best on new rows where its training loss is lowest., mistake: training-curve, why: 'The training loss keeps falling, so only held-out rows can tell.'}
      - {text: Halving the rate and doubling the rounds always gives exactly the same model., why: 'The models are often close, but the trees see different residuals.'}
      - {text: Enough shrinkage rules out overfitting however many rounds are run., why: Shrinkage slows overfitting; it does not prevent it.}
      - {text: Each round multiplies the whole earlier prediction by the rate., mistake: shrunk-start, why: Only the new tree's output is shrunk.}
      - {text: Every round lowers the error on every training row., why: Only the total is sure not to rise.}
      - {text: The rate limits how deep a tree can grow., why: Depth is a separate setting.}
