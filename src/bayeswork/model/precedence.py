"""How tightly each sign holds its operands, for the parser, the printer and typesetting alike."""

from bayeswork.model.operations import COMPARISONS

# From the loosest. Those before `IF` only separate whole expressions.
GIVEN, COMMA, COLON = range(1, 4)
IF, OR, AND, NOT, COMPARISON, RANGE, SUM, PRODUCT, SIGN, POWER, ATOM = range(4, 15)

# The form of the node that each sign makes of the operands on its two sides.
INFIX_FORMS = {"if": "if", "or": "or", "and": "and", "in": "in", "..": "range", "^": "power"}
INFIX_FORMS |= dict.fromkeys(COMPARISONS, "comparison")
INFIX_FORMS |= dict.fromkeys(("+", "-"), "sum") | dict.fromkeys(("*", "/", "mod"), "product")

FORM_BINDING = {
    "if": IF,
    "or": OR,
    "and": AND,
    "not": NOT,
    "comparison": COMPARISON,
    "in": COMPARISON,
    "within": COMPARISON,
    "replacement": COMPARISON,
    "range": RANGE,
    "sum": SUM,
    "product": PRODUCT,
    "neg": SIGN,
    "power": POWER,
}
SIGN_BINDING = {"|": GIVEN, ",": COMMA, ":": COLON, "not": NOT}
SIGN_BINDING |= {sign: FORM_BINDING[form] for sign, form in INFIX_FORMS.items()}
