title: Deriving AdaBoost's vote weight
objectives: [derivations, adaboost]
difficulty: medium
places: 4
draw:
  eps: integers(40, 420) / 1000
steps:
  alpha: vote_weight(eps)
  Z: (1 - eps) * exp(-alpha) + eps * exp(alpha)
sentences: {alpha: ''}
statement: >
  The rows' weights add up to 1, and a new classifier is wrong on rows of total weight $\epsilon = {{ eps }}$. Adding it
  with the vote weight $\alpha$ multiplies the exponential loss by $Z = (1 - \epsilon) e^{-\alpha} + \epsilon e^{\alpha}$.
parts:
  - answer: alpha
    type: formula
    of: [eps]
    key: 1/2*ln((1 - eps)/eps)
    ask: Derive the $\alpha$ that makes $Z$ least, for any $\epsilon$ between 0 and 1.
    points: 2
    why: >
      The slope $-(1 - \epsilon) e^{-\alpha} + \epsilon e^{\alpha}$ is zero where $e^{2 \alpha} = (1 - \epsilon)/\epsilon$.
  - answer: Z
    type: formula
    of: [eps]
    key: 2*sqrt(eps*(1 - eps))
    ask: Derive the least $Z$.
    points: 2
    why: With $e^{\alpha} = \sqrt{(1 - \epsilon)/\epsilon}$, each of the two terms is $\sqrt{\epsilon (1 - \epsilon)}$.
  - {answer: alpha, ask: Find $\alpha$ for this classifier.}
  - {answer: Z, ask: Find $Z$ for this classifier.}
