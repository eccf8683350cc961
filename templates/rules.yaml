# The rules for handing in. This file is yours: quizgen reads it at every grading, and never rewrites it.
# To set a rule, write its line without the #.
#
# timezone: Europe/Berlin
# due: 2027-02-08 23:59
# late: [{hours: 24, credit: 0.9}, {hours: 72, credit: 0.5}]   # later than the last earns nothing
# attempts: 3                                                   # or unlimited, the default
# counts: best                                                  # or latest, the default
#
# These are for `quizgen serve`.
# opens: 2027-02-01 09:00
# minutes: 50                                                   # a time limit
# release: {marks: at-once, solutions: after-due}               # or by-hand, the default
