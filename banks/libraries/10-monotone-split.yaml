title: A split under a monotone constraint
objectives: [monotone, second-order]
difficulty: medium
draw:
  x: distinct(1, 16, size=6)
  ends: distinct(1, 5, size=2)
  hump: (sequence(6) > ends[0]) & (sequence(6) <= ends[1])
  g: choice(1, -1) * where(hump, integers(-9, -3, size=6), integers(1, 7, size=6))
  h: integers(1, 2, size=6)
  direction: choice(1, -1)
  lam: integers(1, 2)
  G_left: '[sum(g[:1]), sum(g[:2]), sum(g[:3]), sum(g[:4]), sum(g[:5])]'
  H_left: '[sum(h[:1]), sum(h[:2]), sum(h[:3]), sum(h[:4]), sum(h[:5])]'
  rise: G_left / (H_left + lam) - (sum(g) - G_left) / (sum(h) - H_left + lam)
require:
  - sum(direction * rise > 0) >= 2  # so that there is a choice among the allowed thresholds
  - t != best_gain_split(x, g, h, lam) and gain >= 1.5 and all(w != 0)
steps:
  t: monotone_split(x, g, h, lam, direction)
  w: leaf_weights(x, g, h, t, lam)
  gain: split_gain(x, g, h, t, lam)
statement: >
  {% if direction > 0 %}A lender's risk score must never **fall** as the number of late payments $x$ rises.{% else %}A lender's risk score must never **rise** as the years in work $x$ rise.{% endif %}
  XGBoost fits a stump under that constraint, with $\lambda = {{ lam }}$.
table: {x: $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: t, ask: Find the allowed threshold with the highest gain., points: 3}
  - {answer: w, ask: Find its leaf weights., labels: [left, right]}
  - {answer: gain, ask: Find its gain.}
solution: The split with the highest gain of all breaks the constraint here. A sum of trees that each keep the constraint keeps it too.
