title: From two models to a premium
objectives: [exposure, claim-sizes, prediction]
difficulty: medium
convention: {loss: poisson}
places: 3
draw:
  F0: -integers(8, 18) / 10
  f: nonzero(-8, 12, size=3) / 10
  S0: integers(5, 15) / 10
  s: nonzero(-8, 10, size=3) / 10
  nu: choice(0.2, 0.4, 0.5)
  E: choice(0.5, 0.75, 1.5, 2, 3)
require:
  - abs(sum(f)) >= 0.3 and abs(sum(s)) >= 0.3 and mu >= 0.15
steps:
  F: ensemble_prediction(F0, f, nu)
  mu: exposure_mean(F, E)
  S: ensemble_prediction(S0, s, nu)
  m: exp(S)
  P: mu * m
symbols: {m: c}
statement: >
  An insurer prices with two boosted models of three trees each, both with learning rate $\nu = {{ nu }}$. The frequency
  model's score $F$ starts at $F_0 = {{ F0 }}$. The severity model's score $S$ starts at $S_0 = {{ S0 }}$, and is the natural
  log of the mean claim in thousands of euros. For each round, the table gives the trees' outputs for a policy whose
  exposure is $E = {{ E }}$ years.
row_name: Round
table: {f: Frequency tree $f$, s: Severity tree $s$}
parts:
  - {answer: mu, ask: Find the policy's expected number of claims $\mu$ over its whole exposure., points: 2}
  - {answer: m, ask: 'Find its mean claim $c$, in thousands of euros.', points: 2}
  - {answer: P, ask: 'The number of claims and their sizes are independent. Find the pure premium $P$, the expected total of the claims over the whole exposure, in thousands of euros.'}
solution: Under a log link each tree multiplies the price by a factor, just as a rating factor does in a classical tariff.
