title: Which of two splits is better?
objectives: [splits]
difficulty: medium
draw:
  x: distinct(1, 12, size=5)
  middle: integers(-3, 3)
  low: middle - 3 * integers(1, 4)
  high: middle + 3 * integers(1, 4)
  r: choice(1, -1) * join(low + shuffled([-1, 1]) * integers(1, 4), middle, high + shuffled([-1, 1]) * integers(0, 5))
  a: (x[1] + x[2]) / 2
  b: (x[2] + x[3]) / 2
require:
  - S_A != S_B
steps:
  S_A: split_sse(x, r, a)
  S_B: split_sse(x, r, b)
  better: "'first' if S_A < S_B else 'second' if S_B < S_A else 'neither'"
symbols: {S_A: '\text{SSE}_1', S_B: '\text{SSE}_2'}
statement: >
  A model of repair costs leaves the residuals below. The next stump is fitted to them, and splits on the car's age.
table: {x: Age $x$, r: Residual $r$}
parts:
  - {answer: S_A, ask: 'Find the SSE that is left by a stump with threshold ${{ a }}$.', points: 2}
  - {answer: S_B, ask: 'Find the SSE that is left by a stump with threshold ${{ b }}$.', points: 2}
  - ask: Which of the two does least squares prefer?
    answer: better
    options:
      - {text: 'The threshold ${{ a }}$', value: first}
      - {text: 'The threshold ${{ b }}$', value: second}
      - {text: They are equally good, value: neither}
