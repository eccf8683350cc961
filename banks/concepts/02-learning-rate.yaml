title: Learning rate and rounds
objectives: [shrinkage, early-stopping]
difficulty: medium
statement: 'Under squared loss, a boosting model starts from the mean and fits least-squares trees to all its training rows, with a learning rate $0 \lt \nu \le 1$.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: 'With $\nu = 1$, a round leaves each leaf''s training rows with a mean residual of zero.', correct: true, group: share, why: The whole of their mean residual is added to their predictions.}
      - {text: 'With $\nu = 0.1$, a round removes a tenth of each leaf''s mean residual.', correct: true, group: share, why: 'The leaf holds that mean, and a tenth of it is added.'}
      - {text: The starting value is the same at every rate., correct: true, group: start, why: 'It is the mean response, which is found before any tree.'}
      - {text: Halving the rate halves the first round's change to every prediction., correct: true, group: first, why: 'The first tree is the same at every rate, and only its multiplier changes.'}
      - {text: The number of rounds should be chosen on rows that the trees were not fitted to., correct: true, group: choose, why: 'The training loss never rises, so it cannot show overfitting.'}
      - {text: 'With the same settings and random seed, a run of 50 rounds has the first 50 trees of a longer run.', correct: true, why: A tree depends only on the rounds before it.}
      - {text: 'In the first round, a larger rate never leaves a higher training loss.', correct: true, why: Each leaf's loss falls all the way to $\nu = 1$.}
      - {text: The validation loss can be lowest before the last round., correct: true, group: curve, why: Later trees may fit noise in the training rows.}
      - {text: 'With $\nu = 0.1$, ten rounds remove the whole of a residual that each tree fits exactly.', mistake: linear-decay, group: whole, why: 'Each round leaves 0.9 of what it finds, so about 35% remains.'}
      - {text: 'With $\nu = 0.1$, a round leaves a tenth of each leaf''s mean residual.', mistake: rate-for-remainder, group: share, why: 'It removes a tenth, and leaves nine tenths.'}
      - {text: 'The starting value is multiplied by the rate, as each tree is.', mistake: shrunk-start, group: start, why: Only trees are shrunk.}
      - {text: Halving the rate may change which rows share a leaf of the first tree., group: first, why: The rate is applied only after that tree is fitted.}
      - {text: Early stopping waits for the training loss to start rising., mistake: training-curve, group: choose, why: It watches the validation loss. The training loss never rises.}
      - {text: The tree of round $m$ is multiplied by $\nu^m$., mistake: compounded-rate, why: Every tree is multiplied by the same $\nu$.}
      - {text: Too many rounds can push the training loss above its value at the start., why: No round raises the training loss.}
      - {text: 'Once the validation loss has risen, it cannot fall again.', mistake: first-dip, group: curve, why: 'The curve is noisy, which is why early stopping has a patience.'}
      - {text: A smaller rate usually needs more rounds to reach the same training loss., correct: true, practice: true, why: Each tree removes a smaller share of the residual.}
      - {text: The training loss never rises from one round to the next., correct: true, practice: true, why: 'A leaf holds its mean residual, and any share of it up to 1 lowers that leaf''s squared error or leaves it alone.'}
      - {text: The validation loss can rise while the training loss falls., correct: true, group: overfit, practice: true, why: That is overfitting.}
      - {text: A round can make one training row's error larger., correct: true, group: rows, practice: true, why: A row can share a leaf with rows whose residuals have the other sign.}
      - {text: Changing the rate can change where later trees split., correct: true, group: later, practice: true, why: It changes the residuals that they are fitted to.}
      - {text: The first tree's splits do not depend on the rate., correct: true, practice: true, why: The rate is applied only after that tree is fitted.}
      - {text: The model does best on new rows where its training loss is lowest., mistake: training-curve, group: overfit, practice: true, why: 'The training loss keeps falling, so only held-out rows can tell.'}
      - {text: Halving the rate and doubling the rounds always gives exactly the same model., group: later, practice: true, why: 'The models are often close, but the trees see different residuals.'}
      - {text: Enough shrinkage rules out overfitting however many rounds are run., group: overfit, practice: true, why: Shrinkage slows overfitting; it does not prevent it.}
      - {text: Each round multiplies the whole earlier prediction by the rate., mistake: shrunk-start, practice: true, why: Only the new tree's output is shrunk.}
      - {text: Every round lowers the error on every training row., group: rows, practice: true, why: Only the total is sure not to rise.}
      - {text: The rate limits how deep a tree can grow., practice: true, why: Depth is a separate setting.}
