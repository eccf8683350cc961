title: 20-minute quiz
instructions: You have 20 minutes. A calculator is allowed.
points: 5
problems:
  - residuals/update-and-loss
  - stumps/fit-a-stump
  - stumps/new-point
  - concepts/find-the-mistake
