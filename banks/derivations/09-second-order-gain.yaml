title: Deriving the gain of a split
objectives: [derivations, second-order, splits]
difficulty: hard
places: 3
draw:
  G_L: nonzero(-12, 12)
  G_R: nonzero(-12, 12)
  H_L: integers(2, 9)
  H_R: integers(2, 9)
  lam: choice(0.5, 1.5, 2, 3)
  gamma: choice(0.5, 1.5, 2, 3)
require: [G_L * G_R < 0, abs(G) >= 3, abs(gain) > 0.2]
steps:
  G: G_L + G_R
  H: H_L + H_R
  m: -G**2 / (2 * (H + lam))
  m_L: -G_L**2 / (2 * (H_L + lam))
  m_R: -G_R**2 / (2 * (H_R + lam))
  gain: m - m_L - m_R - gamma
mistakes:
  ignored-gamma: {gain: m - m_L - m_R}
  no-parent: {gain: -m_L - m_R - gamma}
  gain-convention: {m: 2 * m, m_L: 2 * m_L, m_R: 2 * m_R}
  dropped-lambda: {m: -G**2 / (2 * H), m_L: -G_L**2 / (2 * H_L), m_R: -G_R**2 / (2 * H_R)}
statement: >
  A leaf whose rows have the gradient sum $G$ and the Hessian sum $H$, and whose weight is $w$, adds
  $G w + \tfrac{1}{2} (H + \lambda) w^2 + \gamma$ to the objective. A split would divide a leaf's rows into a left
  group with $G_L = {{ G_L }}$ and $H_L = {{ H_L }}$, and a right group with $G_R = {{ G_R }}$ and $H_R = {{ H_R }}$.
  Here $\lambda = {{ lam }}$ and $\gamma = {{ gamma }}$.
parts:
  - answer: m
    type: formula
    of: [G, H, lam]
    hides: [gain]
    ask: Derive $m$, the least value of $G w + \tfrac{1}{2} (H + \lambda) w^2$ over all $w$.
    points: 2
    why: The slope $G + (H + \lambda) w$ is zero at $w = -G/(H + \lambda)$. Put that weight back in.
  - answer: gain
    type: formula
    of: [G_L, G_R, H_L, H_R, lam, gamma]
    key: 1/2*(G_L^2/(H_L + lam) + G_R^2/(H_R + lam) - (G_L + G_R)^2/(H_L + H_R + lam)) - gamma
    ask: Derive the gain, which is how far the split lowers the objective when every leaf has its best weight.
    points: 3
    why: >
      Before the split, one leaf with the sums $G_L + G_R$ and $H_L + H_R$ adds $m + \gamma$. After it, two leaves add
      their own least values and $2 \gamma$. The gain is the first less the second.
  - {answer: gain, ask: Find the gain of this split.}
