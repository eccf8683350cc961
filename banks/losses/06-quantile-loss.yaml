title: Quantile loss treats the two sides differently
objectives: [robust-losses, gradients, loss]
difficulty: medium
convention: {loss: quantile, q: [0.8, 0.9], reduce: sum}
draw:
  y: integers(15, 60, size=4)
  F: y - shuffled(join(integers(2, 9, size=2), -integers(2, 9, size=2)))
steps:
  r_tilde: negative_gradient(y, F)
  ell: row_loss(y, F)
  J: objective(ell)
statement: A grocer would rather have stock left over than run out, so it forecasts a high quantile of each day's demand, in crates.
table: {y: Demand $y$, F: Forecast $F$}
parts:
  - {answer: r_tilde, ask: Find each row's negative gradient., points: 2}
  - {answer: J, ask: Find the loss $J$ of the data set., points: 2}
solution: A forecast that is too low is pushed up hard, and one that is too high is eased down. The pushes balance at the quantile.
