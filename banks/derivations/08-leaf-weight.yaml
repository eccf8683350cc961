title: Deriving the second-order leaf weight
objectives: [derivations, second-order, regularisation]
difficulty: medium
places: 3
draw:
  G: nonzero(-60, 60) / 4
  H: integers(3, 24) / 2
  lam: choice(0.5, 1.5, 2, 3)
require: [abs(G) > 2]
steps:
  w: -G / (H + lam)
  change: G * w + (H + lam) * w**2 / 2
mistakes:
  reversed-sign: {w: G / (H + lam)}
  dropped-lambda: {w: -G / H}
  half-kept:
    w: -2 * G / (H + lam)
    feedback: The 2 from differentiating $w^2$ cancels the half.
statement: >
  The rows of a leaf have gradients that add up to $G = {{ G }}$, and Hessians that add up to $H = {{ H }}$. To second
  order, giving the leaf the weight $w$ changes the penalised loss by
  $G w + \tfrac{1}{2} H w^2 + \tfrac{1}{2} \lambda w^2$, where $\lambda = {{ lam }}$.
parts:
  - answer: w
    type: formula
    of: [G, H, lam]
    hides: [weight]
    ask: Derive the weight $w$ that makes this change least, for any $G$, and any positive $H$ and $\lambda$.
    points: 2
    why: The slope in $w$ is $G + (H + \lambda) w$, which rises through zero at one point.
  - {answer: w, ask: Find $w$ for this leaf.}
  - {answer: change, ask: Find the change in the penalised loss at that weight.}
