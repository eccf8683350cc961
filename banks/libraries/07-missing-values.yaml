title: Which way do missing values go?
objectives: [missing-values, second-order]
difficulty: medium
draw:
  known: 5 * distinct(2, 18, size=5)
  left: integers(2, 3)
  t: (known[left - 1] + known[left]) / 2
  order: shuffled(sequence(7)) - 1
  x: join(known, missing, missing)[order]
  g: join(choice(1, -1) * sign(known - t) * integers(1, 7, size=5), nonzero(-6, 6, size=2))[order]
  h: integers(1, 2, size=7)
  lam: integers(1, 2)
  nu: choice(0.2, 0.3, 0.5)
  F: integers(20, 60)
require:
  - abs(gain_left - gain_right) >= 1 and min(gain_left, gain_right) >= 1
steps:
  gain_left: split_gain(x, g, h, missing_left(t), lam)
  gain_right: split_gain(x, g, h, missing_right(t), lam)
  side: "'left' if gain_left > gain_right else 'right'"
  w: "leaf_weights(x, g, h, missing_left(t) if side == 'left' else missing_right(t), lam)"
  f: "w[0] if side == 'left' else w[1]"
  F_new: update(F, f, nu)
symbols: {gain_left: '\text{gain}_{\text{left}}', gain_right: '\text{gain}_{\text{right}}'}
notes:
  side: The missing values take the side with the higher gain.
  f: The new applicant goes to that side, whose weight is the stump's output $f$.
statement: >
  Two applicants gave no income. XGBoost does not fill it in: at each threshold, it tries sending all such rows left, and
  then right, and keeps the direction with the higher gain. Take the threshold ${{ t }}$, with $\lambda = {{ lam }}$.
table: {x: Income $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: gain_left, ask: Find the gain if the missing values go left., points: 2}
  - {answer: gain_right, ask: Find the gain if they go right., points: 2}
  - answer: F_new
    ask: >
      This stump is added at learning rate $\nu = {{ nu }}$. A new applicant gives no income, and had the prediction
      $F = {{ F }}$. Find the new prediction.
    points: 2
solution: The direction is learned, and stored with the split. That a value is missing often says something about the row.
