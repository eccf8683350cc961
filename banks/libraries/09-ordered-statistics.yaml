title: CatBoost's ordered statistics
objectives: [categories]
difficulty: medium
places: 3
draw:
  kinds: "['app', 'web', 'mail']"
  first: choice(kinds)
  x: join(first, choice(first, choice(kinds)), shuffled(join(kinds, choice(kinds, size=2))))
  y: shuffled([0, 0, 1, 1, 1, choice(0, 1), choice(0, 1)])
  p: choice(0.1, 0.2, 0.3, 0.4, 0.6, 0.7)
  a: 1
  ones: "[sum(y[x == 'app']), sum(y[x == 'web']), sum(y[x == 'mail'])]"
  counts: "[sum(x == 'app'), sum(x == 'web'), sum(x == 'mail')]"
require:
  - sum((ones > 0) & (ones < counts)) >= 2 and different(z_new)  # mixed labels, and no two channels alike
steps:
  z: ordered_statistics(x, y, p, a)
  z_new: target_statistics(x, y, p, a, kinds)
statement: >
  CatBoost turns a category into a number by way of the labels, without letting a row see its own. It has put the
  training rows into the random order below. The prior is $p = {{ p }}$, with weight $a = {{ a }}$.
table: {x: Channel $x$, y: Bought $y$}
parts:
  - {answer: z, ask: Find each training row's ordered statistic $z$., points: 4}
  - {answer: z_new, ask: 'For new rows, CatBoost uses the target statistic. Find it for each channel.', labels: [app, web, mail], points: 2}
solution: >
  If a row's own label were in its number, a tree could read the label back from a rare category. It would fit the training
  rows well, and new rows badly.
