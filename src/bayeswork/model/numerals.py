"""Numbers as they are written, in a problem or in the cell of a table."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import PRECISE, Exact, Number, Real, simplest

_DIGITS = r"[0-9]++(?:_[0-9]++)*+"
NUMERAL = rf"(?:{_DIGITS}(?:\.(?!\.)(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−]?[0-9]++)?"
_LONGEST_EXPONENT = len(str(limits.NUMBER_DIGITS))


def numeral_value(numeral: str) -> Exact:
    """The exact value of a numeral, which may have a sign and a closing `%`.

    >>> numeral_value("12.5%"), numeral_value("1e3")
    (Fraction(1, 8), 1000)
    """
    if len(numeral) < 20 and numeral.isdecimal():
        return int(numeral)
    top, bottom = _decimal(numeral).as_integer_ratio()
    return simplest(Fraction(top, bottom * 100 if numeral.endswith("%") else bottom))


@lru_cache(maxsize=1024)  # A network saved as a problem repeats a few numerals very many times.
def stated_value(numeral: str) -> Number:
    """The value of a numeral in a problem, rounded like any result that is too long to be exact.

    >>> stated_value("1e-3"), stated_value("1e-30000")
    (Fraction(1, 1000), ≈1e-30000)
    """
    written = None if numeral.isdecimal() else _decimal(numeral)
    if written and abs(written.adjusted()) > limits.EXACT_DIGITS:
        return Real(PRECISE.scaleb(written, -2 * numeral.endswith("%")))
    return numeral_value(numeral)


def _decimal(numeral: str) -> Decimal:
    digits, _, exponent = numeral.rstrip("%").lower().partition("e")
    if len(digits) > limits.WRITTEN_DIGITS:
        cause = f"this number is written with more than {limits.WRITTEN_DIGITS:,} digits"
        raise BayesworkError("limit", cause, mend="round it, or write it as a fraction or a power")
    size = exponent.lstrip("+-0") or "0"
    if len(size) > _LONGEST_EXPONENT or len(digits) + int(size) > limits.NUMBER_DIGITS:
        cause = f"this number has more than {limits.NUMBER_DIGITS:,} digits"
        raise BayesworkError("limit", cause, mend="use a shorter one")
    return Decimal(numeral.rstrip("%"))


def number_in(text: str) -> Exact | None:
    """The number that a label or cell spells, if it spells one.

    >>> number_in(" −2.50 "), number_in("3/4"), number_in("red")
    (Fraction(-5, 2), Fraction(3, 4), None)
    """
    text = text.strip().replace("−", "-")
    if re.fullmatch(rf"[-+]?{NUMERAL}\s?%?", text):
        return numeral_value("".join(text.split()))
    if parts := re.fullmatch(r"(-?[0-9]+)/([1-9][0-9]*)", text):
        return simplest(Fraction(numeral_value(parts[1]), numeral_value(parts[2])))
    return None
