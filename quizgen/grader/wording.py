"""What a student is told. Each is a whole sentence with named blanks, in Markdown with TeX."""

NUMBER_WRONG = "Number {numbers} of {count} is not right."
NUMBERS_WRONG = "Numbers {numbers} of {count} are not right."
NUMBER_BLANK = "Number {numbers} of {count} is blank."
NUMBERS_BLANK = "Numbers {numbers} of {count} are blank."

FOLLOWS = "This follows correctly from your answer to {parts}."
REST_FOLLOWS = "The rest is right, given your answer to {parts}."
REPEATS = "This repeats a mistake from an earlier part, which is charged only there."
REST_REPEATS = "The rest repeats a mistake from an earlier part, which is charged only there."
SAME_SLIP = "This fits the same slip as your answer to {parts}, and it is charged only there."
CARRIED_CREDIT = "On this assignment, carried work earns {share:.0%} of its points."

ONE_CONSTANT = "The same number is in every box, so nothing is carried."
ONLY_COPIES = "Nothing is carried from {parts}, since with that answer this step only copies its input."
COLLAPSES = "Nothing is carried from {parts}, since with that answer rows that should differ all come out the same."
IDLE_FORMULA = "Nothing is carried from {parts}, since that formula leaves out the work of this step."
IMPOSSIBLE = "Nothing is carried from {parts}, since that answer is not a possible value."

ALTERNATIVE = "Or: {reason}"
COPIED_COLUMN = "These are the question's values of ${symbol}$, unchanged, so no row earns marks."
ROUNDED_TOO_FAR = (
    "This is rounded too far or cut off; keep the stated number of decimal places ({places}) in every step."
)
ROUNDED_ON_THE_WAY = (
    "This is rounded too far, or along the way; round only the answer, to the stated places ({places})."
)

BEYOND_TOLERANCE = "This is rounded too far or cut off; keep enough digits to stay within the stated percentage."

MISCOPIED_IN_TABLE = "Your answers fit ${used}$ where {noun} {row} of the table has ${given}$."
MISCOPIED_IN_TEXT = "Your answers fit ${used}$ where the question has ${given}$."
ROW_LEFT_OUT = "Your answer fits leaving {noun} {row} out of ${symbol}$."
WRONG_COUNT = "Your answer fits dividing by {used} in ${symbol}$, where there are {rows} {nouns}."
CONSTANT_FACTOR = "Your answer is ${factor}$ times what the working gives."
COMMON_FACTOR = "Your numbers are in the right proportions, but all are out by one factor; check what you divided by."
LOST_SIGN = "Number {number} has the right size and the wrong sign."
ONE_SIGN = "One number has the right size and the wrong sign."
MISWRITTEN = "Your answer fits writing ${used}$ for ${right}$."
ONE_ROW_SLIP = "The others are right, so this looks like a slip in that one."

NO_KNOWN_MISTAKE = "No known mistake gives this."
NOT_FROM_OWN = "It does not follow from your answer to {parts}."
NOT_FROM_OWN_IN_PART = "What is not right does not follow from your answer to {parts} either."
COMPARE_LINE = "The first line of your working to compare is ${symbol} {equals}$."
COMPARE_OWN_LINE = "Given your earlier answers, the first line of your working to compare is ${symbol} {equals}$."
RECHECK_LINE = "The first line of your working to check is the one for ${symbol}$."
DECIDED_BY = "The choice is decided by {values}."
OWN_ANSWERS_DECIDE = "Your own answer to {parts} points to another option."
WORK_IT_OUT = "Working out ${symbol}$ shows which option holds."

ITEM_MISSING = "The marker did not find this in your answer: {item}"
ITEM_APPLIES = "The marker took points off for this: {item}"
ITEMS_COSTLY = "Your answer lost points on {count} of the rubric's {items} items."
