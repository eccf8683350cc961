"""Sizes past which input is refused. docs/limits.md lists them, and a test keeps that list true."""

TEMPLATE_BYTES = 100_000
IMAGE_BYTES = 500_000
YAML_DEPTH = 12
YAML_VALUES = 5_000  # counted with every alias expanded
NAMES = 100  # draws and steps in a template
PARTS = 26
OPTIONS = 12  # shown in one part
PROBLEMS = 200
PLACES = 8
POINTS = 1_000_000  # of one part or problem
EXPRESSION_LENGTH = 1_000
EXPRESSION_DEPTH = 40
VECTOR_LENGTH = 100
MATRIX_CELLS = 1_000
NUMBER_DIGITS = 500  # of a numerator or a denominator
POWER = 1_000
TEXT_LENGTH = 20_000  # of one text once it is filled in
FORMULA_DEPTH = 20
TEXT_REPEATS = 2_000  # passes through Jinja loops in one text
DRAW_ATTEMPTS = 20_000
DRAW_SECONDS = 1  # of processor time without any draw meeting the requirements
TREE_DEPTH = 4

ANSWER_LENGTH = 500
COMMENT_LENGTH = 2_000  # of a marker's comment
ANSWER_DIGITS = 60
ANSWER_POWER = 100
FORMULA_WORDS = 150  # numbers, names and signs in a typed formula or a loss
ANSWER_FILE_LENGTH = 2_000_000
STUDENTS = 50_000
ID_LENGTH = 200
ROWS = 1_000_000
OWN_ROWS = 200_000  # in overrides.csv or extensions.csv
COLUMNS = 5_000
CELLS = 10_000_000
FILE_BYTES = 100_000_000  # also a zip or workbook once unpacked
ZIP_ENTRIES = 60_000
VARIANTS = 1_000
VERSIONS = 26
EXAM_STUDENTS = 3_000
SCAN_PIXELS = 65_000_000  # of one image
SCAN_BYTES = 4_000_000_000
SCAN_PAGES = 20_000  # in one file

REQUEST_BYTES = 500_000
PART_LENGTH = 10_000  # of what a served page takes for one part
NOTE_LENGTH = 2_000  # of a query, a reply or a note in the console
HAND_INS = 200  # by one student, to one served set
QUERIES = 50  # likewise

SOLVE_ROWS = 200
SOLVE_FEATURES = 10
SOLVE_CLASSES = 10
SOLVE_ROUNDS = 50
SOLVE_WORK = 50_000  # rows x features x rounds x depth x classes
