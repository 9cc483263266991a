"""The textbook's formulas for the named discrete distributions."""

import math
from collections.abc import Callable, Iterator, Sequence

from bayeswork.engine.gamma import worked_out
from bayeswork.explain.notation import Big, Math, Name, Numeral
from bayeswork.explain.proofs.rules import Remark, Way
from bayeswork.explain.proofs.world import OutOfReach
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import MOST_TERMS, ONE, ZERO, minus, over, plus, raised
from bayeswork.model.expressions import Apply, Expr, Index, Literal, is_constant, number, rewrite
from bayeswork.model.families import FAMILIES, formulas
from bayeswork.model.families.formulas import filled, letters_in
from bayeswork.model.numbers import Number, is_finite, ratio
from bayeswork.model.wording import series

# The families with a formula of their own. A Bernoulli chance is simply given.
PATTERNS = [name for name, family in FAMILIES.items() if family.is_discrete and name != "bernoulli"]
_MOST_TRIALS = 2_000
# Terms times trials, as a term's digits grow with the trials.
_MOST_SUMMED = 60_000
# An event that is the same for this many values past its last number is taken to stay so.
_BEYOND = 12


def steps_within(length: Number, step: Number) -> int:
    return math.floor(ratio(length, step))


def mass(name: str, arguments: Sequence[Expr], k: Expr) -> Expr:
    """The probability of the value `k`, with its sums and differences of counts worked out."""
    family = FAMILIES[name]
    values = {**family.by_name(arguments), "k": k}
    counts = {"k", *(each.name for each in family.parameters if each.is_whole)}

    def placed(part: Expr) -> Expr | None:
        if isinstance(part, Apply) and part.operator in ("+", "-") and letters_in(part) <= counts:
            both = filled(part, values)
            return Literal(number(both)) if is_constant(both) else both
        return values[part.name] if isinstance(part, Index) else None

    chance = rewrite(formulas.formula(family.density), placed)
    return worked_out(chance) if isinstance(k, Literal) else chance


def moment(name: str, arguments: Sequence[Expr], measure: str) -> Expr:
    """The mean, for the measure `E`, or else the variance."""
    family = FAMILIES[name]
    text = family.mean if measure == "E" else family.variance
    return filled(formulas.formula(text), family.by_name(arguments))


def letters(name: str) -> list[Expr]:
    return [Index(each.letter or each.name) for each in FAMILIES[name].parameters]


def on_parameters(name: str, arguments: Sequence[Expr]) -> Remark:
    """`n = 10, p = 0.3`, and how the family is read if books differ."""
    pairs, reading = zip(letters(name), arguments, strict=True), FAMILIES[name].reading
    aside = (f" ({reading[0].lower()}{reading[1:-1]})",) if reading else ()
    return (*series(((Apply("=", pair),) for pair in pairs), ", "), *aside)


def _counts(name: str, arguments: Sequence[Expr]) -> list[Expr]:
    """The arguments, with those that count things worked out."""
    pairs = zip(FAMILIES[name].parameters, arguments, strict=True)
    return [Literal(number(value)) if each.is_whole else value for each, value in pairs]


def _support(name: str, arguments: Sequence[Expr], marks: Sequence[Number]) -> range:
    """The values, or for an endless family those up to well past the event's own numbers."""
    family = FAMILIES[name]
    low, high = (number(filled(end, family.by_name(arguments))) for end in family.ends)
    if family.is_endless:
        high = max(abs(math.floor(mark)) for mark in (low, *marks) if is_finite(mark)) + _BEYOND
    if high > _MOST_TRIALS:
        raise OutOfReach
    return range(math.floor(low), math.floor(high) + 1)


def formula(
    name: str,
    arguments: Sequence[Expr],
    happens: Callable[[int], bool],
    marks: Sequence[Number] = (),
    setting: Remark = (),
) -> Iterator[Way]:
    """The probability of the values for which an event `happens`, unless that is an endless sum."""
    arguments = _counts(name, arguments)
    support = _support(name, arguments, marks)
    values = list(filter(happens, support))
    parameters = (*setting, "Here ", *on_parameters(name, arguments))
    if not values:
        yield Way(ZERO, (*parameters, ", and no possible value fits."))
        return
    is_endless = FAMILIES[name].is_endless and values[-1] > support[-_BEYOND // 2]
    is_run = len(values) > 2 and values[-1] - values[0] == len(values) - 1
    if name == "geometric" and is_run:
        ends = [values[0] - 1] if is_endless else [values[0] - 1, values[-1]]
        beyond = (raised(minus(ONE, arguments[0]), k) if k else ONE for k in ends)
        tail = Apply("^", (minus(ONE, Index("p")), Index("k")))
        remark = (*parameters, ". More than k trials means k failures in a row: ", tail, ".")
        yield Way(minus(*beyond), remark)
    elif name == "geometric" and is_endless and (period := _period(values, support)):
        first_round = plus(mass(name, arguments, Literal(k)) for k in values if k <= period)
        remark = (*parameters, f". The pattern repeats every {period} trials: a geometric series.")
        yield Way(over(first_round, minus(ONE, raised(minus(ONE, arguments[0]), period))), remark)
    elif not is_endless and (
        len(values) <= MOST_TERMS or len(values) * support[-1] <= _MOST_SUMMED
    ):
        shown = values if len(values) <= MOST_TERMS else [*values[:2], "…", values[-1]]
        listed = f"{values[0]} to {values[-1]}" if is_run else ", ".join(map(str, shown))
        yield Way(
            plus(mass(name, arguments, Literal(k)) for k in values),
            (*parameters, f" and k = {listed}."),
            pattern=_pattern(name, values, is_run),
            surcharge=3 * min(len(values) - 1, MOST_TERMS) + len(values) // 10,
        )


def _period(values: Sequence[int], support: range) -> int | None:
    """The least step by which the values repeat from the start.

    >>> _period([1, 3, 5, 7, 9], range(1, 11))
    2
    """
    for step in range(2, _BEYOND // 2 + 1):
        if all((k in values) == (k + step in values) for k in support[:-step]):
            return step
    return None


def display(name: str) -> str:
    return FAMILIES[name].title


def _pattern(name: str, values: Sequence[int], is_run: bool) -> Math:
    term = to_math(mass(name, letters(name), Index("k")))
    ends = (Numeral(values[0]), Numeral(values[-1])) if is_run else None
    return term if len(values) == 1 else Big("sum", Name("k"), term, ends)


def truncated(
    name: str,
    arguments: Sequence[Expr],
    happens: Callable[[int], bool],
    marks: Sequence[Number],
    low: Number,
    high: Number,
) -> Iterator[Way]:
    """The same for a family cut to a range: the event's share of what is left."""

    def inside(k: int) -> bool:
        return low <= k <= high

    marks = [*marks, low, high]
    for part in formula(name, arguments, lambda k: inside(k) and happens(k), marks):
        for whole in formula(name, arguments, inside, marks):
            remark = (*part.remark, " Divide by the probability of the range that it is cut to.")
            yield Way(over(part.formula, whole.formula), remark, name=part.name, title=part.title)
