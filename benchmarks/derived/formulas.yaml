title: Compound growth
draw: {P: '100 * integers(2, 90)', i: 'integers(2, 15) / 100', t: 'integers(2, 9)'}
steps:
  A: P * exp(i * t)
  rate: i * A
  doubling: log(2) / i
mistakes:
  simple-interest: {A: P * (1 + i * t)}
statement: A sum of $P = {{ P }}$ grows continuously at the rate $i = {{ i }}$ for $t = {{ t }}$ years.
parts:
  - {answer: rate, type: formula, of: [P, i, t], ask: Derive how fast it is growing by then.}
  - {answer: doubling, type: formula, of: [i], ask: Derive the time that it takes to double.}
  - {answer: A, ask: Find the final sum.}
  - type: text
    ask: Why does the time to double not depend on $P$?
    rubric: [{text: Says that growth is proportional, points: 1}, {text: Cancels P, points: 1}]
