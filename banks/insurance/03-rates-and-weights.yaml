title: Frequencies with weights
objectives: [exposure, row-weights, counts]
difficulty: medium
convention: {loss: poisson}
places: 3
draw:
  x: "shuffled(join('city', 'city', 'town', 'rural', choice('town', 'rural')))"
  w: choice(10, 20, 25, 40, 50, size=5)
  N: round(w * where(x == 'city', integers(25, 60, size=5), integers(5, 30, size=5)) / 100)
  t: one_of('city')
require:
  - all(N > 0) and all(abs(v) >= 0.1)
steps:
  y: N / w
  F0: weighted_start(y, w)
  v: weighted_leaves(x, y, F0, w, t)
sentences: {link: 'The score $F$ is the log of the expected frequency: $\mu = e^{F}$.'}
notes: {v: 'The response is a frequency, so an expected count below is that of one policy-year.'}
statement: >
  scikit-learn has no offset for exposure. Instead, the response is the claim frequency $y = N/w$, and each row's weight
  $w$ is its number of policy-years. Boosting starts from a constant, and the first stump sends the city rows left and
  the others right.
table: {x: Area $x$, w: Policy-years $w$, N: Claims $N$}
parts:
  - {answer: y, ask: Find each row's response $y$.}
  - {answer: F0, ask: Find the starting score $F_0$., points: 2}
  - {answer: v, ask: 'Find the leaf values, before the learning rate is applied.', labels: [left, right], points: 2}
solution: >
  A row's weighted gradient is $w (e^F - N/w) = w e^F - N$, which is the gradient of the count $N$ with the exposure $w$. So
  the two ways give the same trees.
