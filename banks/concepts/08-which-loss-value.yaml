title: Pick the loss
objectives: [loss]
difficulty: easy
convention: {scale: [half, full], reduce: [sum, mean]}
draw:
  y: integers(8, 40, size=4)
  F: y - nonzero(-5, 5, size=4)
steps:
  r: residuals(y, F)
  J: squared_loss(r)
statement: Four parcels weigh $y = {{ y }}$ kilograms, and a model predicts $F = {{ F }}$.
parts:
  - {answer: J, type: choice, ask: 'Under the stated convention, which is the loss of the data set?'}
