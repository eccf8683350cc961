title: What λ, γ and child weight do
objectives: [regularisation, second-order]
difficulty: medium
statement: 'In a second-order tree, a leaf with gradient sum $G$ and Hessian sum $H \gt 0$ has the weight $-G/(H + \lambda)$.
  A split needs a gain of at least $\gamma$, and each side needs the minimum child weight. Consider one tree, with
  its gradients fixed.'
parts:
  - ask: Which statements are true?
    type: multi-select
    show: 5
    points: 2
    options:
      - {text: 'Raising $\lambda$ moves a non-zero leaf weight towards zero.', correct: true, why: It enlarges the denominator.}
      - {text: '$\lambda$ shrinks a leaf with small $H$ by a larger share than one with large $H$.', correct: true, why: 'The weight is scaled by $H/(H + \lambda)$.'}
      - {text: 'Raising $\gamma$ can remove splits from a tree, but cannot add any.', correct: true, why: It is a bar that a split's gain must clear.}
      - {text: 'With half squared error and $\lambda = 0$, a leaf''s weight is its mean residual.', correct: true, why: Each Hessian is 1 and each gradient is minus the residual.}
      - {text: 'Under log loss, a side with many confidently scored rows can still be below the minimum child weight.', correct: true, why: Each such row has a Hessian $p(1 - p)$ near zero.}
      - {text: 'With $\lambda \gt 0$, a split''s gain can be negative.', correct: true, why: Each child pays the penalty that the parent paid once.}
      - {text: 'Under log loss, the minimum child weight is a number of rows.', mistake: count-for-hessian, why: It bounds the sum of Hessians.}
      - {text: 'Raising $\lambda$ can reverse a leaf weight''s sign.', why: The denominator stays positive.}
      - {text: '$\gamma$ is subtracted from every leaf weight.', why: It decides only which splits are kept.}
      - {text: A leaf whose gradients add up to a positive number raises the prediction., mistake: reversed-sign, why: The weight has the opposite sign to $G$.}
      - {text: A node's score comes from the sum of its squared gradients., mistake: sum-of-squares, why: It comes from the square of their sum.}
      - {text: '$\lambda$ has no effect on which split has the highest gain.', mistake: dropped-lambda, why: 'It appears in every score, and weighs most on light children.'}
