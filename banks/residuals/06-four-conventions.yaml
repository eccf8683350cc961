title: Four numbers called the squared loss
objectives: [loss]
difficulty: easy
draw:
  n: choice(3, 4, 5, 6, 8, 10, 12, 15, 20, 25)
  S: n * integers(4, 240)
steps:
  J1: loss_from_sse(S, n, scale='half', reduce='sum')
  J2: loss_from_sse(S, n, scale='half', reduce='mean')
  J3: loss_from_sse(S, n, scale='full', reduce='mean')
statement: >
  A model of house prices has $n = {{ n }}$ residuals, and their squares add up to $S = {{ S }}$.
  That plain sum is one way to report the loss. Three libraries use three others.
parts:
  - {answer: J1, ask: Find the first library's loss.}
  - {answer: J2, ask: Find the second's.}
  - {answer: J3, ask: Find the third's.}
solution: >
  The four differ only by positive constants, so the same model minimises them all.
  But a reported loss means nothing until its convention is known.
