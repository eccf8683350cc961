title: Exam review
instructions: One problem from each part of the course. Read each convention with care, since they differ between problems.
problems:
  - residuals/loss-change
  - stumps/two-rounds
  - losses/outlier
  - losses/log-loss-round
  - xgboost/gain
  - xgboost/pruning
  - adaboost/new-weights
  - tuning/early-stopping
  - concepts/choosing-a-loss
  - concepts/find-the-mistake-in-a-leaf
