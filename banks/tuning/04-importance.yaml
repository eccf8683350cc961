title: Feature importance from gains
objectives: [interpretation]
difficulty: easy
places: 3
draw:
  feature: shuffled([1, 2, 3, integers(1, 3), integers(1, 3), integers(1, 3)])
  parts: 5 * integers(1, 9, size=5)
  gain: shuffled(join(parts, 200 - sum(parts)))
require:
  - all(gain > 0) and max(gain) <= 90 and different(share)
steps:
  share: importance(feature, gain)
  top: argmax(share) + 1
symbols: {share: I, top: 'j_{\text{top}}'}
statement: >
  A model of claim costs makes six splits in all, one to a row below. Feature 1 is the driver's age, feature 2 the
  car's value, and feature 3 the yearly mileage.
table: {feature: Feature split on, gain: Gain}
parts:
  - {answer: share, ask: 'Find each feature''s importance, as a fraction of 1.', labels: [feature 1, feature 2, feature 3], points: 3}
  - ask: Which feature, $j_{\text{top}}$, is the most important?
    answer: top
    shuffle: false
    options:
      - {text: The driver's age, value: 1}
      - {text: The car's value, value: 2}
      - {text: The yearly mileage, value: 3}
