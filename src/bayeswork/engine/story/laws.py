"""A law as a term whose value is the chances of one draw, or the reason that it has none."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bayeswork.engine.story.budget import CASE_STEPS, priced, spend
from bayeswork.engine.story.chances import (
    Chances,
    Even,
    Finite,
    certainly,
    check_size,
    in_proportion,
)
from bayeswork.engine.story.families import FAMILIES
from bayeswork.engine.story.graph import EACH, Inputs, Term, failing
from bayeswork.engine.story.lumps import Lump, apply, definite
from bayeswork.engine.story.terms import Indices, Terms
from bayeswork.engine.story.weights import State, summed
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.expressions import Aggregate, Expr, Literal, Ref, walk
from bayeswork.model.laws import Branch, Certain, Family, Law, Listed, Ranged, Rows, Within
from bayeswork.model.numbers import Number, is_finite, magnitude, ratio, simplest
from bayeswork.model.operations import as_number, whole
from bayeswork.model.spelling import spell
from bayeswork.model.values import value_text

# To check a law's arguments and put its chances over one denominator.
_LAW_STEPS = 12
_URNS = ("urn", "choice")


class LawTerms:
    """The terms of one variable's law. With `plain`, they give its value, not its chances."""

    def __init__(self, terms: Terms, name: str, indices: Indices, plain: bool = False) -> None:
        self._terms, self._name, self._indices, self._plain = terms, name, indices, plain
        self._graph = terms.graph

    def of(self, law: Law) -> Term:
        try:
            return self._lower(law)
        except BayesworkError as error:
            return failing(error)

    def _operand(self, expr: Expr) -> Term:
        return self._terms.operand(expr, self._indices)

    def _lower(self, law: Law) -> Term:
        match law:
            case Certain() if self._plain:
                return self._terms.of(law.value, self._indices)
            case Certain():
                return self._graph.call(certainly, self._operand(law.value))
            case Branch():
                test = self._operand(law.condition)
                if not test.inputs:
                    return self.of(law.then if test.constant else law.otherwise)
                return self._graph.choose(test, self.of(law.then), self.of(law.otherwise))
            case Rows():
                return self._rows(law)
            case Listed():
                keys = [self._operand(key) for key, _ in law.entries]
                weights = [self._operand(weight) for _, weight in law.entries if weight is not None]
                return self._built(partial(_listed, law), law.place, keys, weights)
            case Ranged():
                return self._ranged(law)
            case Family() if law.name in FAMILIES:
                arguments = [self._operand(argument) for argument in law.arguments]
                return self._built(FAMILIES[law.name], law.place, [], arguments)
            case Within():
                ends = [self._operand(law.low), self._operand(law.high)]
                return self._built(_within, law.place, [self.of(law.law)], ends)
        raise BayesworkError("unsupported", f"{self._name} is continuous, and cannot be listed")

    def _built(
        self,
        build: Callable[..., Chances],
        place: Place | None,
        others: Sequence[Term],
        numbers: Sequence[Term],
    ) -> Term:
        def chances(inputs: Inputs) -> Chances:
            spend(_LAW_STEPS + 2 * len(numbers))
            try:
                values = [definite(term.formula(inputs)) for term in others]
                return build(*values, *[_number(term.formula(inputs)) for term in numbers])
            except BayesworkError as error:
                raise error.at(place) from None

        return self._graph.join([*others, *numbers], chances)

    def _rows(self, law: Rows) -> Term:
        subjects = [self._operand(subject) for subject in law.subjects]
        if not any(subject.inputs for subject in subjects):
            case = tuple(subject.constant for subject in subjects)
            row = law.law_for(case)
            return failing(self._no_row(law, case)) if row is None else self.of(row)
        terms = {case: self.of(row) for case, row in law.rows}
        otherwise = [] if law.otherwise is None else [self.of(law.otherwise)]

        def chances(inputs: Inputs) -> State:
            case = tuple([subject.formula(inputs) for subject in subjects])
            if Lump in map(type, case):
                case = next((key for key in terms if _matches(case, key)), case)
            if case not in terms and not otherwise:
                raise self._no_row(law, case)
            return (terms.get(case) or otherwise[0]).formula(inputs)

        return self._graph.join([*subjects, *terms.values(), *otherwise], chances)

    def _no_row(self, law: Rows, case: tuple[State, ...]) -> BayesworkError:
        values = [value_text(v.low if isinstance(v, Lump) else v) for v in case]
        named = [f"{spell(s)} = {value}" for s, value in zip(law.subjects, values, strict=True)]
        cause = f"{self._name} has no row for {' and '.join(named)}, which can occur"
        mend = f'add a row "{", ".join(values)}: ...", or "else: ..." for all other cases'
        return BayesworkError("model", cause, law.place, mend)

    def _ranged(self, law: Ranged) -> Term:
        ends = [self._operand(end) for end in (law.first, law.last, law.step)]
        span = self._built(_even, law.place, [], ends)
        if law.weight is None:
            return span
        if not span.inputs and any(map(_reads_repeats, walk(law.weight))):
            values = list(span.constant.listed(0).weights)
            weights = [
                self._terms.operand(law.weight, {**self._indices, law.index: k}) for k in values
            ]
            return self._built(lambda *given: _weighted(values, given), law.place, [], weights)
        weight = self._terms.of(law.weight, {**self._indices, law.index: None})

        def chances(inputs: Inputs) -> Chances:
            values = list(span.formula(inputs).listed(0).weights)
            try:
                weights = priced(lambda k: weight.formula({**inputs, EACH: k}), values, CASE_STEPS)
                return _weighted(values, list(map(_number, weights)))
            except BayesworkError as error:
                raise error.at(law.place) from None

        return self._graph.join([span, weight.apart_from(EACH)], chances)


def _reads_repeats(expr: Expr) -> bool:
    return isinstance(expr, Aggregate) or (isinstance(expr, Ref) and expr.index is not None)


def is_plainly_valid(law: Law) -> bool:
    """Whether it is a list of written values and numbers that makes a distribution."""
    if not isinstance(law, Listed):
        return False
    parts = [part for column in zip(*law.entries, strict=True) for part in column if part]
    written = [part.value for part in parts if isinstance(part, Literal)]
    with suppress(BayesworkError):
        return len(written) == len(parts) and bool(_checked(law, written))
    return False


def _matches(case: tuple[State, ...], key: tuple[State, ...]) -> bool:
    return all(apply("=", pair) for pair in zip(case, key, strict=True))


def _number(value: State) -> Number:
    return as_number(definite(value))


def _invalid(cause: str, mend: str) -> BayesworkError:
    return BayesworkError("model", cause, mend=mend)


def _even(first: Number, last: Number, step: Number) -> Even:
    if not (is_finite(first) and is_finite(last)):
        raise _invalid("endless values cannot be listed", "give the range two finite ends")
    if not step > 0:
        raise _invalid(f"the step can be {value_text(step)}", "a step must be above 0")
    if last < first:
        cause = f"the range can be {value_text(first)}..{value_text(last)}, which holds nothing"
        raise _invalid(cause, "write the smaller end first")
    return Even(first, step, math.floor(ratio(last - first, step)) + 1)


def _weighted(values: Sequence[State], weights: Sequence[Number]) -> Finite:
    return in_proportion(_valid(values, weights))


def _valid(
    values: Sequence[State], weights: Sequence[Number], is_urn: bool = False
) -> dict[State, Number]:
    check_size(len(values))
    for value, weight in zip(values, weights, strict=True):
        if weight and (weight < 0 or not is_finite(weight)):
            what = "count" if is_urn else "weight"
            cause = f"the {what} of {value_text(value)} can be {value_text(weight)}"
            raise _invalid(cause, f"a {what} must be finite, and 0 or more")
    if not any(weights):
        cause = "the urn can be empty" if is_urn else "these weights can all be 0"
        raise _invalid(cause, "at least one must be above 0 in every case that can occur")
    return summed(zip(values, weights, strict=True))


def _listed(law: Listed, *operands: State) -> Finite:
    return in_proportion(_checked(law, operands), is_urn=law.style in _URNS)


def _checked(law: Listed, operands: Sequence[State]) -> dict[State, Number]:
    """The weight of each value, from the values and then the weights as they were written."""
    values, weights = operands[: len(law.entries)], list(operands[len(law.entries) :])
    if law.style == "urn":
        for value, count in zip(values, weights, strict=True):
            if whole(count) is None:
                cause = f"an urn cannot hold {value_text(count)} of {value_text(value)}"
                raise _invalid(cause, "for shares, write {a: 0.3, b: 0.7} or weights(a: 3, b: 7)")
        weights = [whole(count) for count in weights]
    if law.style == "shares":
        weights = _completed(weights, has_rest=len(weights) < len(values))
    return _valid(values, weights, is_urn=law.style in _URNS)


def _completed(shares: list[Number], has_rest: bool) -> list[Number]:
    total = simplest(sum(filter(None, shares)))
    if has_rest and total <= 1:
        return [*shares, 1 - total]
    if has_rest:
        cause = f"the others already sum to {value_text(total)}, which leaves nothing for rest"
        raise _invalid(cause, "lower them so that they sum to 1 at most")
    if total == 1:
        return shares
    if all(whole(share) is not None for share in shares):
        mend = "for percentages add %, and for counts write urn(...) or weights(...)"
    elif magnitude(total - 1) * 50 <= 1:
        mend = 'if they are rounded, write fractions such as 1/3, or "rest" for the last'
    else:
        mend = 'mend one of them, or write "rest" for the last'
    raise _invalid(f"these sum to {value_text(total)}, not 1", mend)


def _within(chances: Chances, low: Number, high: Number) -> Chances:
    kept = chances.within(low, high)
    if kept is None:
        cause = f"no value lies within {value_text(low)}..{value_text(high)}"
        raise _invalid(cause, "widen the range")
    return kept
