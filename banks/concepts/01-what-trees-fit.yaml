title: What each tree is fitted to
objectives: [residuals, gradients]
difficulty: easy
statement: A gradient boosting model is trained with half squared error, starting from the mean and adding each tree with a positive learning rate.
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: Each tree is fitted to the residuals of the whole model so far., correct: true, why: 'The residual is taken from the whole current ensemble, not from one tree.'}
      - {text: The residual equals the negative gradient of a row's loss., correct: true, why: 'The derivative of $\tfrac{1}{2}(y - F)^2$ with respect to $F$ is $F - y$.'}
      - {text: The residuals at the start add up to zero., correct: true, why: Deviations from the mean always do.}
      - {text: A tree's output can be negative even if every response is positive., correct: true, why: 'It estimates a residual, which is negative wherever the model is too high.'}
      - {text: Earlier trees stay as they are when a new one is added., correct: true, why: Boosting is stagewise and never refits an earlier tree.}
      - {text: A positive residual means that the prediction is too low., correct: true, why: The residual is $y - F$.}
      - {text: Every tree is fitted to the responses themselves., mistake: fitted-to-y, why: Each tree sees only what the ensemble so far has missed.}
      - {text: The residuals are worked out once and reused for every tree., mistake: stale-residuals, why: 'Each update changes the predictions, and so the residuals.'}
      - {text: The last tree's output is the model's prediction., mistake: output-as-prediction, why: The prediction is the start plus every tree's shrunken output.}
      - {text: Adding a tree fitted to the derivative $F - y$ lowers the loss., mistake: reversed-sign, why: The derivative points uphill.}
      - {text: 'The trees are independent, so they can be fitted in any order.', why: Each tree's targets depend on all the trees before it.}
      - {text: The prediction is the average of the trees' outputs., mistake: wrong-reduction, why: A random forest averages its trees; boosting adds them.}
