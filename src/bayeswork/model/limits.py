"""Limits on size, each well above real use. docs/limits.md states them for users."""

# Files. A gzipped network or a workbook is measured unpacked.
PROBLEM_BYTES = 20_000_000
FILE_BYTES = 50_000_000
WORKBOOK_BYTES = 500_000_000
SHEET_CELLS = 10_000_000

# What a problem may say.
NESTING = 60
# A number as typed, here or in a network file, and as worked out.
WRITTEN_DIGITS = 4_000
NUMBER_DIGITS = 100_000
REPEATS = 1_000_000
# The numbers in ranges that are written out: in a list, in a set, or beside other values.
LISTED_VALUES = 100_000
SUMMED_QUESTIONS = 1_000
# A formula in the prose: its commands, braces and scripts, and the brackets open at once.
FORMULA_SIGNS = 300
FORMULA_BRACKETS = 12

# One query of a story.
VALUES = 1_000_000
CHAIN_REPEATS = 100_000
QUERY_NODES = 500_000
TABLE_ROWS = 1_000_000
QUERY_STEPS = 30_000_000
# All the queries of a question that makes one a row or one a finding.
QUESTION_STEPS = 100_000_000

# The cases of the events that facts tie together, and the entries changed in one search of them.
FACT_ATOMS = 8_192
FACT_STEPS = 20_000_000
FITTING_STEPS = 6_000_000

# A network. A short file can imply far more entries than it lists.
NETWORK_ENTRIES = 25_000_000
NOISY_ENTRIES = 2_000_000
PARENTS = 30
FITTED_STATES = 100

# One query of a network: multiplications in float64, memory for its tables, and rows in its answer.
NETWORK_WORK = 100_000_000_000
NETWORK_BYTES = 500_000_000
NETWORK_COMBINATIONS = 100_000

# One query with densities: unknowns with no closed form, repeats taken singly, and discrete values.
NESTED_UNKNOWNS = 3
CONTINUOUS_REPEATS = 5_000
VALUES_BESIDE_DENSITIES = 2_000
# The terms of a compared sum that has no closed form, and the steps of a `floor` in a density.
SUMMED_UNKNOWNS = 24
STAIRS = 100

# Past these, an answer is rounded and says that it is inexact.
EXACT_DIGITS = 20_000
EXACT_NETWORK_WORK = 20_000_000

# Particular questions and commands.
ANSWER_ROWS = 10_000
ANSWER_CELLS = 3_000_000
UPDATES = 2_000
DENSITY_UPDATES = 200
EXPLAINED_REPEATS = 10_000
SLIP_ROWS = 600_000
WORK_ROWS = 200_000
WHY_FINDINGS = 200
SENSITIVE_NUMBERS = 500
STRATEGY_SITUATIONS = 200_000
SWITCHES = 200
PLAYS = 100_000_000
PLAYED_DRAWS = 10_000_000_000
VARIANTS = 1_000
WORKSHEET_LINES = 100
