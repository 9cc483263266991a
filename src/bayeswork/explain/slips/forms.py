"""Slips in writing down an answer that was worked out rightly."""

import math
from dataclasses import replace

from bayeswork.answers.claims import last_place
from bayeswork.explain.slips.attempts import Asked, Attempts
from bayeswork.explain.slips.mistakes import ANY, SHARES, Mistakes
from bayeswork.explain.terms import over, times
from bayeswork.model.expressions import Literal
from bayeswork.model.numbers import Number, ratio

SLIPS = Mistakes()
_MOST_DECIMALS = 8


@SLIPS.slip("percentage", 210, of="P")
def _percentage(asked: Asked) -> Attempts:
    hundred = Literal(100)
    yield asked.attempt(
        times(asked.measure, hundred), "this is the percentage: write % after it, or divide by 100"
    )
    yield asked.attempt(
        over(asked.measure, hundred), "this is 100 times too small: a probability of 1 is 100%"
    )


@SLIPS.slip("odds", 220, of=SHARES)
def _odds(asked: Asked) -> Attempts:
    if asked.measure.name == "P":
        other = replace(asked.measure, name="odds")
        yield asked.attempt(
            other, "you gave the odds, for over against: divide by all cases instead"
        )
    else:
        other = replace(asked.measure, name="P")
        yield asked.attempt(
            other, "you gave the probability, ", other, ": odds are for over against"
        )


@SLIPS.slip("count", 230, of="P n")
def _count(asked: Asked) -> Attempts:
    if asked.measure.name == "P":
        other = replace(asked.measure, name="n")
        yield asked.attempt(other, "this is the count, ", other, ": divide it by the total")
    else:
        other = replace(asked.measure, name="P")
        yield asked.attempt(other, "this is the share, ", other, ": multiply it by the total")


def _shortened(asked: Asked, unit: Number, nudge: Number = 0) -> Literal:
    """The answer cut to a whole number of units, after a nudge away from 0."""
    answer = asked.solver.number(asked.measure)
    size = math.floor(ratio(max(answer, -answer), unit) + nudge) * unit
    return Literal(size if answer > 0 else -size)


@SLIPS.slip("truncated", 160, of=ANY, in_rounding=True)
def _truncated(asked: Asked) -> Attempts:
    if (unit := last_place(asked.claimed)) is not None:
        yield asked.attempt(_shortened(asked, unit), "you cut the digits off instead of rounding")


@SLIPS.slip("rounded", 410, of=ANY, in_rounding=True)
def _rounded_as_exact(asked: Asked) -> Attempts:
    if last_place(asked.claimed) is None:
        message = "you rounded, but a fraction or whole number must be exact: write a decimal"
        for places in range(_MOST_DECIMALS + 1):
            rounded = _shortened(asked, ratio(1, 10**places), ratio(1, 2))
            # Whoever calls something impossible or certain has not merely rounded.
            if rounded.value not in ((0, 1) if asked.measure.name == "P" else (0,)):
                yield asked.attempt(rounded, message)
