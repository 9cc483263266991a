"""Drawing a value from a law, in many plays at once."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from bayeswork.model.expressions import Expr, evaluate, names_in
from bayeswork.model.laws import (
    Branch,
    Certain,
    Density,
    Family,
    Law,
    Listed,
    Ranged,
    Rows,
    Within,
)
from bayeswork.model.numbers import Number, ratio, to_float
from bayeswork.model.operations import as_number
from bayeswork.model.values import Value, value_text
from bayeswork.simulate.arithmetic import apply
from bayeswork.simulate.columns import (
    TOO_LARGE,
    Column,
    Floats,
    Ints,
    constant,
    groups,
    merged,
    of_flags,
    of_integers,
    of_values,
    unplayable,
)
from bayeswork.simulate.draws import Cuts, Draw
from bayeswork.simulate.formulas import from_formula
from bayeswork.simulate.scopes import Scope

_MOST_REDRAWS = 2_000
# Past this, floats skip whole numbers.
_MOST_COUNTED = 2**53
# Weights that come to less than this have lost digits as floats.
_LEAST_TOTAL = 1e-290
_WEIGHTS_AT_ONCE = 2**21
# Up to this many entries, comparing with each is quicker than a binary search.
_COMPARED_ENTRIES = 12


def from_law(law: Law, scope: Scope, draw: Draw, cuts: Cuts = ()) -> Column:
    match law:
        case Within():
            return from_law(law.law, scope, draw, (*cuts, (law.low, law.high)))
        case Branch(condition, then, otherwise):
            return scope.by_case(
                [condition],
                lambda part, holds: from_law(then if holds else otherwise, part, draw, cuts),
            )
        case Rows():
            return _from_rows(law, scope, draw, cuts)
        case Density():
            return from_formula(law, scope, draw, cuts)
        case Family() if not law.declared.is_discrete:
            from bayeswork.simulate.continuous import from_family

            return from_family(law, scope, draw, cuts)
    return _redrawn(law, scope, draw, cuts) if cuts else _discrete(law, scope, draw)


def _from_rows(law: Rows, scope: Scope, draw: Draw, cuts: Cuts) -> Column:
    rows = dict(law.rows)

    def from_row(part: Scope, *case: Value) -> Column:
        row = rows.get(case, law.otherwise)
        if row is None:
            raise unplayable(f"{draw.name} has no row for {', '.join(map(value_text, case))}")
        return from_law(row, part, draw, cuts)

    return scope.by_case(law.subjects, from_row)


def _redrawn(law: Law, scope: Scope, draw: Draw, cuts: Cuts) -> Column:
    """A discrete law cut to a range: a play that lands outside it draws again."""
    parts = []
    outside = np.arange(len(scope))
    for _ in range(_MOST_REDRAWS):
        again = scope.only(outside)
        column = _discrete(law, again, draw)
        inside = [apply("between", column, *map(again.column, ends)).flags() for ends in cuts]
        missed = ~np.logical_and.reduce(inside)
        parts.append((outside[~missed], column.take(np.flatnonzero(~missed))))
        outside = outside[missed]
        if not len(outside):
            return merged(len(scope), (part for part in parts if len(part[0])))
    raise unplayable(f'draws of {draw.name} land inside its "within" range too rarely')


def _discrete(law: Law, scope: Scope, draw: Draw) -> Column:
    match law:
        case Certain():
            return scope.column(law.value)
        case Listed():
            return _from_list(law, scope, draw)
        case Ranged():
            return _from_range(law, scope, draw)
    assert isinstance(law, Family), "the base draws its own variables"
    return _from_counts(law, scope, draw.random)


def _from_list(law: Listed, scope: Scope, draw: Draw) -> Column:
    weights = [scope.column(weight) for _, weight in law.entries if weight is not None]
    if len(weights) < len(law.entries):
        rest = apply("-", constant(1, len(scope)), apply("+", constant(0, len(scope)), *weights))
        weights.append(rest)
    picks = _picks(_ends(weights, are_balls=bool(draw.ranks)), scope, draw)
    values = [scope.column(value) for value, _ in law.entries]
    if all(value.is_constant for value in values):
        return of_values((value.values[0] for value in values), picks)
    cases = groups([Column(range(len(values)), picks)])
    return merged(len(scope), ((at, values[picks[at[0]]].take(at)) for _, at in cases))


def _ends(weights: Sequence[Column], are_balls: bool) -> Floats:
    """The running totals of the weights: in each play, unless they are the same in all."""
    if all(weight.is_constant for weight in weights):
        return _fixed_ends([weight.values[0] for weight in weights], are_balls)
    ends = np.array(list(accumulate(weight.floats() for weight in weights)))
    astray = np.flatnonzero((ends[-1] < _LEAST_TOTAL) | np.isinf(ends[-1]))
    if len(astray) and all(weight.readings is None for weight in weights):
        for case, places in groups([weight.take(astray) for weight in weights]):
            ends[:, astray[places]] = _fixed_ends(case, are_balls)[:, None]
    return ends


def _fixed_ends(weights: Iterable[Value], are_balls: bool) -> Floats:
    numbers = [as_number(weight) for weight in weights]
    # Balls are counted as they are. Other weights may be too small or too large for floats.
    unit = 1 if are_balls else max(numbers) or 1
    return np.cumsum([to_float(ratio(number, unit)) for number in numbers])


def _picks(ends: Floats, scope: Scope, draw: Draw) -> Ints:
    if np.isinf(ends[-1]).any():
        raise unplayable(TOO_LARGE)
    ball = draw.ball(scope.rows, ends[-1])
    if ends.ndim == 1 and len(ends) > _COMPARED_ENTRIES:
        return np.searchsorted(ends[:-1], ball, side="right")
    return passed(ball, ends[:-1])


def passed(ball: Floats, ends: Iterable[Floats]) -> Ints:
    """How many of the ends each play's ball has passed."""
    picks = np.zeros(len(ball), dtype=np.intp)
    for end in ends:
        picks += ball >= end
    return picks


def _from_range(law: Ranged, scope: Scope, draw: Draw) -> Column:
    first, last, step = map(scope.column, (law.first, law.last, law.step))
    steps = apply("floor", apply("/", apply("-", last, first), step))
    if law.weight is None:
        balls = steps.floats() + 1
        _require_countable(balls.max(), "choice")
        picks = draw.ball(scope.rows, balls).astype(np.intp)
    else:
        picks = np.empty(len(scope), dtype=np.intp)
        for case, places in groups([first, step, steps]):
            start, stride, count = map(as_number, case)
            values = tuple(start + k * stride for k in range(math.floor(count) + 1))
            picks[places] = _by_formula(law.weight, law.index, values, scope.only(places), draw)
    return apply("+", first, apply("*", of_integers(picks), step))


def _by_formula(
    weight: Expr, index: str, values: tuple[Number, ...], scope: Scope, draw: Draw
) -> Ints:
    """Which of the values each play picks, where a formula in `index` gives their weights."""
    if not names_in(weight):
        return _picks(_formula_ends(weight, index, values, *scope.indices.items()), scope, draw)
    picks = []
    batch = _WEIGHTS_AT_ONCE // len(values)
    for start in range(0, len(scope), batch):
        part = scope.only(np.arange(start, min(start + batch, len(scope))))
        weights = [part.at(index, value).column(weight) for value in values]
        picks.append(_picks(_ends(weights, are_balls=False), part, draw))
    return np.concatenate(picks)


@lru_cache(maxsize=8)
def _formula_ends(
    weight: Expr, index: str, values: tuple[Number, ...], *others: tuple[str, Number]
) -> Floats:
    weights = (evaluate(weight, {**dict(others), index: value}) for value in values)
    return _fixed_ends(weights, are_balls=False)


def _from_counts(law: Family, scope: Scope, random: np.random.Generator) -> Column:
    family, columns = law.declared, (scope.column(each).floats() for each in law.arguments)
    arguments = [
        column.astype(np.intp) if parameter.is_whole else column
        for parameter, column in zip(family.parameters, columns, strict=True)
    ]
    assert family.in_numpy is not None
    try:
        counts = family.in_numpy(random, *arguments)
    except ValueError:
        raise unplayable(f"NumPy cannot draw from {law.name} with these arguments") from None
    if counts.dtype == bool:
        return of_flags(counts)
    _require_countable(counts.max(), law.name)
    return of_integers(counts)


def _require_countable(largest: float, law: str) -> None:
    if largest >= _MOST_COUNTED:
        raise unplayable(f"this {law} has too many values to draw from")
