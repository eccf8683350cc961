title: What each tree is fitted to
objectives: [residuals, gradients]
difficulty: easy
statement: A gradient boosting model is trained on all its rows with half squared error. It starts from the mean, and adds each least-squares tree with a positive learning rate. A row with the response $y$ and the prediction $F$ has the residual $r = y - F$.
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: The first tree is fitted to each response less the mean response., correct: true, group: first, why: 'The mean is the first prediction, so those are the first residuals.'}
      - {text: A row whose prediction is too high has a negative residual., correct: true, group: sign, why: The residual is $y - F$.}
      - {text: 'Before the rate is applied, a leaf holds the mean residual of its training rows.', correct: true, group: leaf, why: The mean has the least squared error of any constant.}
      - {text: 'Before any tree is added, every row has the same prediction.', correct: true, why: Boosting starts from a constant.}
      - {text: Adding 100 to every response would leave the trees unchanged., correct: true, why: 'The mean would rise by 100 too, so the residuals would be the same.'}
      - {text: The training residuals add up to zero after every round., correct: true, why: 'They do at the start, and a round takes the same share off each leaf''s total.'}
      - {text: A new row's prediction uses all the trees., correct: true, group: predict, why: It is the start plus each tree's shrunken output.}
      - {text: Doubling the responses would double each tree's outputs., correct: true, why: 'The mean and the residuals would double, and the same splits would be best.'}
      - {text: The second tree is fitted to the outputs of the first tree., group: second, why: It is fitted to what the model still misses after the first.}
      - {text: 'The second tree is fitted to the first tree''s targets, whatever the first has learned.', mistake: stale-residuals, group: second, why: 'The update changes the residuals, which are the targets.'}
      - {text: A row whose prediction is too high pulls its leaf's value up., mistake: reversed-sign, group: sign, why: 'Its residual is negative, so it pulls the value down.'}
      - {text: 'Before the rate is applied, a leaf holds the mean response of its training rows.', mistake: fitted-to-y, group: leaf, why: A tree sees only residuals.}
      - {text: A new row's residual must be known before it can be predicted., group: predict, why: Residuals are needed to fit trees. A new row needs only its features.}
      - {text: Fitting a tree may change the leaf values of earlier trees., why: Earlier trees are never refitted.}
      - {text: 'Trees are fitted to the sizes of the residuals, without their signs.', mistake: dropped-sign, group: first, why: The sign says which way a prediction should move.}
      - {text: The starting value is worked out again after each tree is added., why: It is fixed before the first tree.}
      - {text: Each tree is fitted to the residuals of the whole model so far., correct: true, group: target, practice: true, why: 'The residual is taken from the whole current ensemble, not from one tree.'}
      - {text: The residual equals the negative gradient of a row's loss., correct: true, group: slope, practice: true, why: 'The derivative of $\tfrac{1}{2}(y - F)^2$ with respect to $F$ is $F - y$.'}
      - {text: The residuals at the start add up to zero., correct: true, practice: true, why: Deviations from the mean always do.}
      - {text: A tree's output can be negative even if every response is positive., correct: true, practice: true, why: 'It estimates a residual, which is negative wherever the model is too high.'}
      - {text: Earlier trees stay as they are when a new one is added., correct: true, group: order, practice: true, why: Boosting is stagewise and never refits an earlier tree.}
      - {text: A positive residual means that the prediction is too low., correct: true, practice: true, why: The residual is $y - F$.}
      - {text: Every tree is fitted to the responses themselves., mistake: fitted-to-y, group: target, practice: true, why: Each tree sees only what the ensemble so far has missed.}
      - {text: The residuals are worked out once and reused for every tree., mistake: stale-residuals, group: target, practice: true, why: 'Each update changes the predictions, and so the residuals.'}
      - {text: The last tree's output is the model's prediction., mistake: output-as-prediction, group: output, practice: true, why: The prediction is the start plus every tree's shrunken output.}
      - {text: Adding a tree fitted to the derivative $F - y$ lowers the loss., mistake: reversed-sign, group: slope, practice: true, why: The derivative points uphill.}
      - {text: 'The trees are independent, so they can be fitted in any order.', group: order, practice: true, why: Each tree's targets depend on all the trees before it.}
      - {text: The prediction is the average of the trees' outputs., mistake: wrong-reduction, group: output, practice: true, why: A random forest averages its trees; boosting adds them.}
