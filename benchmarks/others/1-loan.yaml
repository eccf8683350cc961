title: A loan's payments
draw:
  principal: 500 * integers(4, 80)
  percent: integers(3, 12)
  years: integers(2, 8)
steps:
  i: percent / 100
  growth: (1 + i) ** years
  payment: principal * i * growth / (growth - 1)
  interest: years * payment - principal
mistakes:
  simple-interest: {growth: 1 + i * years}
statement: A loan of {{ principal }} dollars at {{ percent }}% is repaid in {{ years }} equal yearly payments.
parts:
  - {answer: payment, ask: Find the payment.}
  - {answer: interest, ask: Find the total interest.}
