title: Where several classes start
objectives: [multiclass, starting-value]
difficulty: medium
places: 3
draw:
  classes: "['billing', 'delivery', 'returns']"
  label: shuffled(join(classes, choice(classes, size=integers(6, 8))))
  m: integers(4, 5)
require:
  - different(F0) and all(abs(r_mean) >= 0.02)
steps:
  Y: one_hot(label, classes)
  F0: softmax_start(Y)
  p0: softmax(F0)
  Y_m: Y[:m]
  P_m: repeat(p0, m)
  r_tilde: softmax_residual(Y_m, P_m)
  r_mean: column_sums(r_tilde) / m
  J0: -sum(p0 * log(p0))
symbols: {Y: y, Y_m: 'y^{\text{first}}', P_m: p, r_mean: '\bar{r}'}
notes:
  Y_m: Keep the indicators of the first $m = {{ m }}$ rows.
  P_m: Let $p$ hold each row's probabilities, which at the start are all the same.
  r_mean: For each class $k$, average its column over the rows $i$.
  J0: The share $p_{0,k}$ of the rows are of class $k$, and each of those loses $-\ln p_{0,k}$.
statement: A shop's help desk sorts messages into billing, delivery and returns. The table is the whole training set for a boosted model.
table: {label: Class}
parts:
  - {answer: F0, ask: Find each class's starting score., labels: [billing, delivery, returns], points: 2}
  - answer: r_mean
    ask: For each class, find the mean $\bar{r}$ over rows 1 to {{ m }} of the pseudo-residual $\tilde{r}_k = -\partial \ell / \partial F_k$ at the start.
    labels: [billing, delivery, returns]
    points: 2
  - {answer: J0, ask: Find the mean $J_0$ of the rows' losses at the start.}
solution: The starting probabilities are the classes' shares, so the mean loss is the entropy of the labels.
