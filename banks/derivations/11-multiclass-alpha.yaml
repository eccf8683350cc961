title: Deriving the vote weight of multiclass AdaBoost
objectives: [derivations, adaboost, multiclass]
difficulty: hard
places: 3
draw:
  K: integers(3, 9)
  eps: integers(100, 600) / 1000
require: [abs(eps - 0.5) > 0.03]
steps:
  beta: (K - 1)**2 / K * (log((1 - eps) / eps) + log(K - 1))
  alpha: beta / (K - 1)**2 + beta / (K - 1)
mistakes:
  two-class-alpha:
    beta: (K - 1)**2 / K * log((1 - eps) / eps)
    feedback: This drops the factors $1/(K - 1)$ and $1/(K - 1)^2$ that the chain rule brings down from the exponents.
  no-scale:
    beta: log((1 - eps) / eps) + log(K - 1)
    feedback: This is the difference of the two exponents at the minimum. Divide it by $K/(K - 1)^2$ to get $\beta$.
statement: >
  There are $K = {{ K }}$ classes, and the rows' weights add up to 1. A new classifier is wrong on rows of total weight
  $\epsilon = {{ eps }}$. Under the multiclass exponential loss, adding it with the step $\beta$ multiplies the weight of
  each row that it gets right by $e^{-\beta/(K - 1)}$, and of each other row by $e^{\beta/(K - 1)^2}$.
parts:
  - answer: beta
    type: formula
    of: {eps: null, K: 'integers(2, 12)'}
    key: (K - 1)^2/K*(ln((1 - eps)/eps) + ln(K - 1))
    ask: Derive the $\beta$ that makes the new total weight least.
    points: 3
    why: >
      The new total is $(1 - \epsilon) e^{-\beta/(K - 1)} + \epsilon e^{\beta/(K - 1)^2}$. Its slope is zero where
      $\frac{1 - \epsilon}{K - 1} e^{-\beta/(K - 1)} = \frac{\epsilon}{(K - 1)^2} e^{\beta/(K - 1)^2}$, that is, where
      $e^{\beta K/(K - 1)^2} = (K - 1)(1 - \epsilon)/\epsilon$.
  - answer: alpha
    type: formula
    of: {eps: null, K: 'integers(2, 12)'}
    hides: [samme-alpha]
    key: ln((1 - eps)/eps) + ln(K - 1)
    ask: >
      After normalising, the update is the same as multiplying only the wrong rows' weights by $e^{\alpha}$.
      Derive $\alpha$ at the best $\beta$.
    points: 2
    why: >
      Only the ratio of the two factors matters, so $\alpha = \beta/(K - 1)^2 + \beta/(K - 1) = \beta K/(K - 1)^2$.
      This is the vote weight of SAMME.
  - {answer: alpha, ask: Find $\alpha$ for this classifier.}
