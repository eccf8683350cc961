title: Splitting on categories
objectives: [categories, second-order]
difficulty: hard
draw:
  kinds: "['bar', 'cafe', 'gym', 'shop']"
  x: shuffled(join(kinds, choice(kinds, size=3)))
  g: nonzero(-8, 8, size=7)
  h: integers(1, 2, size=7)
  lam: integers(1, 2)
require:
  - different(v) and min(v) < 0 < max(v) and all(v != 0) and gain >= 3
steps:
  v: category_weights(x, g, h, lam, kinds)
  left: category_split(x, g, h, lam, kinds, v)
  chosen: kinds[left]
  gain: split_gain(x, g, h, one_of(chosen), lam)
symbols: {chosen: C}
statement: >
  A feature holds four kinds of business, which have no order of their own. XGBoost gives them one, and then searches
  as it would on a number. Take $\lambda = {{ lam }}$.
table: {x: Business $x$, g: Gradient $g$, h: Hessian $h$}
parts:
  - {answer: v, ask: Find the weight $v$ that each category would get in a leaf of its own., labels: [bar, cafe, gym, shop], points: 2}
  - {answer: chosen, type: set, ask: 'Find the set $C$ of categories that go left at the best split.', points: 2}
  - {answer: gain, ask: Find that split's gain.}
solution: Four categories can be parted in 7 ways, and thirty in over 500 million. Putting them in order leaves 3 cuts to try, or 29.
