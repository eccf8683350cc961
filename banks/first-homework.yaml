title: 'Homework 1: residuals and stumps'
instructions: Work by hand, and keep your working. Every sheet has its own numbers.
problems:
  - residuals/one-row
  - residuals/update
  - residuals/before-and-after
  - stumps/start
  - stumps/one-round
  - concepts/what-trees-fit
