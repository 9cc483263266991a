"""The chances of the named discrete distributions, from their declarations."""

import math
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import accumulate, count, repeat
from operator import mul

from bayeswork.engine.gamma import gamma_product, log_gamma
from bayeswork.engine.story.budget import price_of, spend
from bayeswork.engine.story.chances import Chances, certainly, check_size, in_proportion
from bayeswork.engine.story.counting import Counting
from bayeswork.engine.story.lumps import Lump
from bayeswork.engine.story.weights import Spread, Weight, hidden, spread_of
from bayeswork.model import families
from bayeswork.model.errors import BayesworkError
from bayeswork.model.families.declaration import Declaration, Need, Parameter
from bayeswork.model.families.formulas import as_function, factors, formula, letters_in
from bayeswork.model.numbers import (
    INFINITY,
    Exact,
    Number,
    Real,
    inexact,
    is_finite,
    ratio,
    to_decimal,
)
from bayeswork.model.operations import EXACT_BITS, exp, log, power, whole
from bayeswork.model.values import value_text

_NEGLIGIBLE = Decimal("1e-50")
# The price of a chance from its logarithm, and in lowest terms, where a plain next one costs 1.
_ROUNDED_STEPS, _FRACTION_STEPS = 60, 4


class _Formulas:
    """A family's formulas as functions of its arguments and `k`, made once for all its laws."""

    def __init__(self, family: Declaration) -> None:
        self.family, self.names = family, family.names
        self.needs = [(each, need) for each in family.parameters for need in each.needs]
        self.first, self.last = map(as_function, family.ends)
        self.mean, self.variance = (as_function(formula(t)) for t in (family.mean, family.variance))
        parts = factors(formula(family.density))
        self.factors = [(name, as_function(x), as_function(times)) for name, x, times in parts]
        self.is_rational = all(name != "exp" for name, *_ in parts)
        self.bases = [as_function(x) for _, x, times in parts if "k" in letters_in(times)]
        self.varying = [
            functions
            for functions, (_, x, times) in zip(self.factors, parts, strict=True)
            if "k" in letters_in(x, times)
        ]


class Declared(Counting):
    """Chances that rise to one peak and fall, each a simple multiple of the one before."""

    def __init__(self, formulas: _Formulas, arguments: Mapping[str, Number]) -> None:
        self._formulas, self.arguments = formulas, arguments
        first, last = formulas.first(arguments), formulas.last(arguments)
        self._ends = math.floor(first), math.floor(last) if is_finite(last) else None

    def _factors(self, k: int) -> list[tuple[str, Number, Number]]:
        values = {**self.arguments, "k": k}
        return [(name, x(values), times(values)) for name, x, times in self._formulas.factors]

    def ends(self) -> tuple[int, int | None]:
        return self._ends

    @property
    def mean(self) -> Number:
        return self._formulas.mean(self.arguments)

    def lump(self) -> Lump:
        first, last = self.ends()
        variance = self._formulas.variance(self.arguments)
        return Lump(first, INFINITY if last is None else last, self.mean, variance)

    def reach(self, cut: int) -> int:
        sd = math.isqrt(math.floor(self.lump().variance or 0))
        return math.floor(self.mean) - self.ends()[0] + cut * max(1, sd // 3)

    def tail(self, first: int) -> Lump:
        """Where chances are exact, its moments are what the values below it leave of the whole."""
        least, everything = self.ends()[0], self.lump()
        if not self._exact(first) or not (head := self.stretch(least, first - 1)).exact:
            return Lump(first)
        whole_moments = (1, self.mean, self.mean**2 + (everything.variance or 0))
        share, mean, square = (
            moment - ratio(sum(k**order * w for k, w in head.weights.items()), head.total)
            for order, moment in enumerate(whole_moments)
        )
        mean = ratio(mean, share)
        return Lump(first, INFINITY, mean, ratio(square, share) - mean**2)

    def added_up(self, draws: int) -> Chances | None:
        if not draws or (law := self._formulas.family.sum_of_draws) is None:
            return None
        values = {**self.arguments, "count": draws}
        return FAMILIES[law.operator](*(as_function(each)(values) for each in law.operands))

    def settled(self) -> Chances:
        """These chances, unless all of them, or all that rounding leaves, lie at one end."""
        first, last = self.ends()
        if first == last:
            return certainly(first)
        bases = [base(self.arguments) for base in self._formulas.bases]
        if all(bases) and Real not in map(type, bases):
            return self
        for end, inward in ((first, 1), (last, -1)):
            if end is not None:
                # The chance of any other value is at most the mean distance from that end.
                gap = (self.mean - end) * inward
                if not gap or 0 < hidden(gap) < _NEGLIGIBLE:
                    return in_proportion({end: 1 - gap, end + inward: gap})
        return self

    def _exact(self, k: int) -> Exact | None:
        """The chance of k, if it is a fraction that fits the budget."""
        if not self._formulas.is_rational:
            return None
        chance: Number = 1
        gammas: dict[Number, list[Exact]] = {1: [], -1: []}
        for name, x, times in self._factors(k):
            if isinstance(x, Real):
                return None
            if name == "Γ":
                gammas[times].append(x)
            else:
                chance *= power(x, times)
        ways = gamma_product(gammas[1], gammas[-1])
        return None if ways is None or isinstance(chance, Real) else ways * chance

    def _rounded(self, k: int) -> Number:
        return exp(sum(times * _LOG_OF[name](x) for name, x, times in self._factors(k)))

    def whole_weight(self, first: int, last: int) -> tuple[int, int] | None:
        """The chance of `first`, over a denominator that all up to `last` share, if that fits."""
        if (start := self._exact(first)) is None or (last > first and self._exact(last) is None):
            return None
        check_size(last - first)
        spend(_FRACTION_STEPS * (last - first))
        rises = (Fraction(*rise) for rise in self._rises(first, last, exact=True))
        total = math.lcm(*(each.denominator for each in accumulate(rises, mul, initial=start)))
        return int(start * total), total

    def _rises(self, start: int, end: int | None, exact: bool) -> Iterator[tuple[Weight, Weight]]:
        """The top and bottom of each chance over the one before, from `start` up or down."""
        if start == end:
            return iter(())
        step = 1 if end is None or end > start else -1
        here, there = {**self.arguments, "k": start}, {**self.arguments, "k": start + step}
        sides: dict[bool, list[Iterator[Weight]]] = {True: [], False: []}
        steady: Number = 1
        for name, argument, exponent in self._formulas.varying:
            x, times = argument(here), exponent(here)
            if name != "Γ":
                steady = steady * x if exponent(there) > times else ratio(steady, x)
            elif (moved := argument(there)) != x:
                # Γ(x + 1) is Γ(x) times x, and Γ(x − 1) is Γ(x) over x − 1.
                x, way = (x, 1) if moved > x else (moved, -1)
                head: Weight = x if exact or isinstance(x, int) else to_decimal(x)
                sides[way == times].append(count(head, way))
        top, bottom = (
            steady.as_integer_ratio()
            if exact and not isinstance(steady, Real)
            else (to_decimal(steady), 1)
        )
        tops = repeat(top) if end is None else repeat(top, abs(end - start))
        return zip(
            _products(tops, *sides[True]), _products(repeat(bottom), *sides[False]), strict=False
        )

    def _upward(self, weight: int, first: int, last: int) -> Iterator[int]:
        """The whole weights from `first` to `last`."""
        yield weight
        for top, bottom in self._rises(first, last, exact=True):
            weight = weight * top // bottom
            yield weight

    def _onward(self, term: Decimal, start: int, end: int | None) -> Iterator[Decimal]:
        """The terms from `start` to `end`, upward or downward."""
        yield term
        for top, bottom in self._rises(start, end, exact=False):
            term = term * top / bottom
            yield term

    def stretch(self, first: int, last: int) -> Spread:
        if start := self.whole_weight(first, last):
            spend((last - first) * start[1].bit_length() // 2_000)
            return Spread(dict(enumerate(self._upward(start[0], first, last), first)), start[1])
        head = spread_of({first: inexact(self._rounded(first))})
        terms = self._onward(head.weights[first], first, last)
        return Spread(dict(enumerate(terms, first)), Decimal(1), head.error * (last - first + 1))

    def mass(self, first: int, last: int | None) -> Number:
        least, greatest = self.ends()
        if last == greatest and first == least:
            return 1
        is_longer_part = last == greatest and (last is None or last - first > first - least)
        if is_longer_part and self.whole_weight(first, first):
            return 1 - self.mass(least, first - 1)
        if last is not None and (start := self.whole_weight(first, last)):
            spend(price_of(start[1]) + (last - first) * (1 + start[1].bit_length() // 4_000))
            return ratio(sum(self._upward(start[0], first, last)), start[1])
        spend(_ROUNDED_STEPS)
        if first == last:
            return inexact(self._rounded(first))
        peak = max(first, math.floor(self.mean))
        if is_longer_part and first < peak:
            return 1 - self.mass(least, first - 1)
        peak = peak if last is None else min(peak, last)
        # From the mean, the terms take about 15 standard deviations to become negligible.
        if first <= self.mean <= (INFINITY if last is None else last):
            terms = 15 * math.isqrt(math.floor(self.lump().variance or 0))
            check_size(terms if last is None else min(terms, (last - first) // 2))
        total = Decimal(-1)
        for end in (first, last):
            for size, term in enumerate(self._onward(Decimal(1), peak, end)):
                total += term
                check_size(size)
                if term < _NEGLIGIBLE:
                    break
            spend(size)
        return Real(total) * self._rounded(peak)


_LOG_OF: dict[str, Callable[[Number], Number]] = {"": log, "Γ": log_gamma, "exp": lambda x: x}


def _products(*columns: Iterator[Weight]) -> Iterator[Weight]:
    return reduce(lambda left, right: map(mul, left, right), columns)


# The three classes below only make a common family quicker.


class _Binomial(Declared):
    def whole_weight(self, first: int, last: int) -> tuple[int, int] | None:
        n, p = self.ends()[1] or 0, self.arguments["p"]
        if isinstance(p, Real) or math.log2(p.denominator) * n > EXACT_BITS:
            return None
        hit, out_of = p.as_integer_ratio()
        return math.comb(n, first) * hit**first * (out_of - hit) ** (n - first), out_of**n


class _Hypergeometric(Declared):
    def whole_weight(self, first: int, last: int) -> tuple[int, int] | None:
        population, successes, draws = map(math.floor, self.arguments.values())
        if min(population, draws * population.bit_length()) > EXACT_BITS:
            return None
        ways = math.comb(successes, first) * math.comb(population - successes, draws - first)
        return ways, math.comb(population, draws)


class _Geometric(Declared):
    """What is left of a wait is a wait like the first, so a tail needs no sum."""

    def mass(self, first: int, last: int | None) -> Number:
        p = self.arguments["p"]
        if first == last:
            return power(1 - p, first - 1) * p
        return power(1 - p, first - 1) * (1 if last is None else 1 - power(1 - p, last - first + 1))

    def whole_weight(self, first: int, last: int) -> tuple[int, int] | None:
        p = self.arguments["p"]
        if isinstance(p, Real) or p.denominator.bit_length() * last > EXACT_BITS:
            return None
        hit, out_of = p.as_integer_ratio()
        return hit * (out_of - hit) ** (first - 1) * out_of ** (last - first), out_of**last

    def reach(self, cut: int) -> int:
        return cut

    def tail(self, first: int) -> Lump:
        return Lump(first, INFINITY, first - 1 + self.mean, self.lump().variance)


_QUICKER = {"binomial": _Binomial, "hypergeometric": _Hypergeometric, "geometric": _Geometric}


def _chances(name: str, *numbers: Number) -> Chances:
    formulas = _formulas_of(name)
    family, arguments = formulas.family, dict(zip(formulas.names, numbers, strict=True))
    for parameter, need in formulas.needs:
        if not _meets(need, arguments[parameter.name], arguments):
            raise _invalid(family, parameter, need, arguments)
        if need.is_whole:
            arguments[parameter.name] = math.floor(arguments[parameter.name])
    if family.name == "bernoulli":
        return in_proportion({True: numbers[0], False: 1 - numbers[0]})
    return _QUICKER.get(family.name, Declared)(formulas, arguments).settled()


def _invalid(
    family: Declaration, parameter: Parameter, need: Need, arguments: Mapping[str, Number]
) -> BayesworkError:
    texts = {name: value_text(each) for name, each in arguments.items()}
    what = f"the {parameter.phrase} of {family.name}"
    cause = f"{what} must be {need.rule.format(**texts)}, but can be {texts[parameter.name]}"
    order = ", ".join(each.phrase for each in family.parameters)
    return BayesworkError("model", cause, mend=need.mend or f"the order is {family.name}({order})")


def _meets(need: Need, value: Number, arguments: Mapping[str, Number]) -> bool:
    if type(value) is not int and (whole(value) is None if need.is_whole else not is_finite(value)):
        return False
    low = arguments[need.low] if isinstance(need.low, str) else need.low
    high = arguments[need.high] if isinstance(need.high, str) else need.high
    is_high_enough = low is None or (value > low if need.is_above_low else value >= low)
    return is_high_enough and (high is None or value <= high)


@cache
def _formulas_of(name: str) -> _Formulas:
    return _Formulas(families.FAMILIES[name])


FAMILIES: dict[str, Callable[..., Chances]] = {
    name: partial(_chances, name) for name, each in families.FAMILIES.items() if each.is_discrete
}
binomial = FAMILIES["binomial"]
