title: What λ, γ and child weight do
objectives: [regularisation, second-order]
difficulty: medium
statement: 'In a second-order tree, a leaf with gradient sum $G$ and Hessian sum $H \gt 0$ has the weight $-G/(H + \lambda)$
  and the score $G^2/(H + \lambda)$, for a penalty $\lambda \ge 0$.
  A split needs a gain of at least $\gamma$, and each side needs an $H$ of at least the minimum child weight, which is a setting. Consider one tree, with
  its gradients fixed.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: A leaf with $G = 0$ has the weight 0 at every $\lambda$., correct: true, why: The numerator is zero.}
      - {text: A leaf whose gradients add up to a negative number raises the prediction., correct: true, group: sign, why: The weight has the opposite sign to $G$.}
      - {text: Raising $\lambda$ never raises a leaf's score., correct: true, group: shrink, why: It enlarges the denominator.}
      - {text: A leaf's score is never negative., correct: true, group: score, why: It is a square over a positive number.}
      - {text: 'Two leaves with the same $G$ and $H$ have the same weight, whatever their numbers of rows.', correct: true, group: rows, why: Only the sums enter the formula.}
      - {text: 'With $\lambda = 0$, two children never score less in total than their parent.', correct: true, group: gain, why: 'Each child could keep the parent''s weight, and takes its own best one.'}
      - {text: 'With half squared error, $H$ is the number of rows in the leaf.', correct: true, group: hessian, why: Each row's Hessian is 1.}
      - {text: A large enough $\gamma$ leaves the tree with a single leaf., correct: true, why: No split then gains enough.}
      - {text: 'Raising $\gamma$ leaves the weight of a leaf that survives as it was.', correct: true, group: bar, why: 'The weight has no $\gamma$ in it.'}
      - {text: 'A split with a positive gain can still be refused because of $\gamma$.', correct: true, group: positive, why: Its gain may be below $\gamma$.}
      - {text: 'Raising $\gamma$ moves the weight of every leaf that survives towards zero.', group: bar, why: 'That is what $\lambda$ does; $\gamma$ decides only which splits are kept.'}
      - {text: 'Raising $\gamma$ can change which threshold has the highest gain at the root.', why: Every threshold faces the same $\gamma$.}
      - {text: 'A split with a positive gain is kept at every $\gamma$.', group: positive, why: Its gain must also reach $\gamma$.}
      - {text: Raising $\lambda$ can move a leaf's weight further from zero., group: shrink, why: It enlarges the denominator.}
      - {text: A leaf's weight has the same sign as the sum of its gradients., mistake: reversed-sign, group: sign, why: 'A leaf steps downhill, against the gradient.'}
      - {text: Reversing the sign of every gradient reverses the sign of a leaf's score., mistake: negative-square, group: score, why: '$G$ is squared.'}
      - {text: A leaf of ten rows has $\lambda$ added to its denominator ten times., mistake: lambda-per-row, group: rows, why: 'It is added once, to the sum of the Hessians.'}
      - {text: Raising the minimum child weight can allow a split that was too light before., why: It can only rule more splits out.}
      - {text: A split's gain depends on its children's scores and not on its parent's., mistake: no-parent, group: gain, why: The parent's score is subtracted.}
      - {text: 'Under log loss, the rows with a probability near 0 or 1 add the most to $H$.', group: hessian, why: The Hessian $p(1 - p)$ is largest at a half.}
      - {text: 'Doubling $\lambda$ halves a leaf''s weight, whatever its $G$ and $H$.', why: 'The denominator is $H + \lambda$, which less than doubles.'}
      - {text: 'Raising $\lambda$ moves a non-zero leaf weight towards zero.', correct: true, group: shrink, practice: true, why: It enlarges the denominator.}
      - {text: '$\lambda$ shrinks a leaf with small $H$ by a larger share than one with large $H$.', correct: true, practice: true, why: 'The weight is scaled by $H/(H + \lambda)$.'}
      - {text: 'Raising $\gamma$ can remove splits from a tree, but cannot add any.', correct: true, group: gamma, practice: true, why: It is a bar that a split's gain must clear.}
      - {text: 'With half squared error and $\lambda = 0$, a leaf''s weight is its mean residual.', correct: true, practice: true, why: Each Hessian is 1 and each gradient is minus the residual.}
      - {text: 'Under log loss, a side with many confidently scored rows can still be below the minimum child weight.', correct: true, group: light, practice: true, why: Each such row has a Hessian $p(1 - p)$ near zero.}
      - {text: 'With $\lambda \gt 0$, a split''s gain can be negative.', correct: true, practice: true, why: Each child pays the penalty that the parent paid once.}
      - {text: 'Under log loss, the minimum child weight is a number of rows.', mistake: count-for-hessian, group: light, practice: true, why: It bounds the sum of Hessians.}
      - {text: 'Raising $\lambda$ can reverse a leaf weight''s sign.', group: shrink, practice: true, why: The denominator stays positive.}
      - {text: '$\gamma$ is subtracted from every leaf weight.', group: gamma, practice: true, why: It decides only which splits are kept.}
      - {text: A leaf whose gradients add up to a positive number raises the prediction., mistake: reversed-sign, practice: true, why: The weight has the opposite sign to $G$.}
      - {text: A node's score comes from the sum of its squared gradients., mistake: sum-of-squares, practice: true, why: It comes from the square of their sum.}
      - {text: '$\lambda$ has no effect on which split has the highest gain.', mistake: dropped-lambda, practice: true, why: 'It appears in every score, and weighs most on light children.'}
