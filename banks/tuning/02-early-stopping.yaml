title: Early stopping
objectives: [early-stopping]
difficulty: medium
draw:
  train: integers(60, 90) - cumsum(sorted(integers(1, 7, size=10))[::-1])
  falls: join(integers(3, 7, size=integers(1, 4)), -1, integers(2, 3), integers(1, 2, size=integers(1, 2)), -integers(1, 2, size=6))
  valid: train[0] + integers(8, 14) - cumsum(falls[:10])
  patience: integers(2, 3)
require:
  - stop < 10 and all(valid > train)
steps:
  best: best_round(valid)
  stop: stopping_round(valid, patience)
symbols: {best: 'm_{\text{best}}', stop: 'm_{\text{stop}}'}
statement: >
  Row $m$ of the table holds a model's losses after round $m$, from a run without early stopping.
table: {train: Training loss, valid: Validation loss}
mistakes:
  training-curve:
    best: best_round(train)
    feedback: This is where the training loss is lowest. Only the validation loss shows overfitting.
figures:
  - {type: curve, series: {training: train, validation: valid}}
parts:
  - {answer: best, ask: 'After which round is the model likely to do best on new data?'}
  - {answer: stop, ask: 'With early stopping and a patience of ${{ patience }}$ rounds, which would be the last round trained?'}
solution: The training loss never turns up, so it cannot say when to stop. Patience keeps one noisy round from ending the run.
