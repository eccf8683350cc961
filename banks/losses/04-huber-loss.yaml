title: Huber loss on both sides of the bend
objectives: [robust-losses, loss]
difficulty: medium
convention: {loss: huber, delta: [2, 4], reduce: [sum, mean]}
draw:
  F: integers(20, 50, size=4)
  y: F + shuffled(join(choice(-1, 1), choice(-3, 3), -integers(5, 9), integers(10, 20)))
steps:
  ell: row_loss(y, F)
  J: objective(ell)
statement: A model predicts the minutes that each repair will take.
table: {y: Minutes $y$, F: Prediction $F$}
parts:
  - {answer: ell, ask: Find each row's loss., points: 2}
  - {answer: J, ask: Find the loss $J$ of the data set.}
solution: The two pieces meet with the same slope. Beyond the bend, the loss grows in a straight line, so an outlier costs far less than its square.
