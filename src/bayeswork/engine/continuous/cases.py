"""One product to integrate, and its independent parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.constants import NotElementaryError, exponential_parts, value
from bayeswork.engine.continuous.families import FAMILIES
from bayeswork.engine.continuous.leaders import Leaders
from bayeswork.engine.continuous.spans import EVENTS, sign
from bayeswork.engine.continuous.terms import (
    ONE,
    ZERO,
    Call,
    Rational,
    Term,
    Unknown,
    added,
    as_term,
    bottom_up,
    by_age,
    combination,
    factors,
    is_call,
    multiplied,
    product,
    summands,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import magnitude

# A higher power could overflow, so it joins the logarithm.
_HIGHEST_PLAIN_POWER = 100


@dataclass(frozen=True, slots=True)
class Case:
    """`factor` times e to the `log`, integrated or summed over `unknowns` where `tests` hold.

    Any other unknown in it is a parameter.
    """

    log: Term = ZERO
    factor: Term = ONE
    tests: frozenset[Term] = frozenset()
    unknowns: frozenset[Unknown] = frozenset()

    def __bool__(self) -> bool:
        return self.factor is not ZERO

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.log, self.factor, *self.tests

    @property
    def parameters(self) -> frozenset[Unknown]:
        return frozenset().union(*(term.unknowns for term in self.terms)) - self.unknowns

    @property
    def integrand(self) -> Term:
        return multiplied([fn.weight(self.log), self.factor, *self.tests])

    def times(self, *others: "Case") -> "Case":
        cases = (self, *others)
        return case_of(
            added(case.log for case in cases),
            multiplied(case.factor for case in cases),
            (test for case in cases for test in case.tests),
            frozenset().union(*(case.unknowns for case in cases)),
        )

    def where(self, *events: Term) -> "Case":
        return case_of(self.log, self.factor, (*self.tests, *events), self.unknowns)

    def changed(self, changes: Mapping[Term, Term], *new: Unknown) -> "Case":
        """The case after a substitution, which may put new unknowns in the place of old ones."""
        log, factor, *tests = fn.substituted(self.terms, changes)
        return case_of(log, factor, tests, self.unknowns.difference(changes).union(new))

    def fixed(self, x: Unknown, point: Term) -> "Case":
        return self.changed({x: point}).where(fn.between(point, as_term(x.low), as_term(x.high)))

    def parts(self) -> Iterator["Case"]:
        """The smallest cases of which this is the product, none with unknowns of its own."""
        for part, times in summands(self.log):
            yield Case(log=combination([(part, times)]))
        for pair in factors(self.factor):
            yield Case(factor=product([pair]))
        for test in sorted(self.tests, key=by_age):
            yield Case(tests=frozenset([test]))

    def around(self, x: Unknown) -> tuple["Case", "Case"]:
        """The part that holds x, to be integrated over x alone, and the rest."""
        log = combination(pair for pair in summands(self.log) if x in pair[0].unknowns)
        factor = product(pair for pair in factors(self.factor) if x in pair[0].unknowns)
        tests = frozenset(test for test in self.tests if x in test.unknowns)
        rest = Case(self.log - log, self.factor / factor, self.tests - tests, self.unknowns - {x})
        return Case(log, factor, tests, frozenset([x])), rest


NOTHING = Case(factor=ZERO)


def case_of(
    log: Term = ZERO,
    factor: Term = ONE,
    tests: Iterable[Term] = (),
    unknowns: Iterable[Unknown] = (),
) -> Case:
    """A case with each event among its tests, and each exponential in its logarithm."""
    events, logs, plain = list(tests), summands(log), []
    for base, exponent in factors(factor):
        if fn.is_event(base) and exponent > 0:
            events.append(base)
        elif is_call(base, "exp", "weight"):
            logs.append((base.args[0], exponent))
        elif magnitude(exponent) > _HIGHEST_PLAIN_POWER and base.unknowns and sign(base) > 0:
            logs.extend((part, times * exponent) for part, times in summands(fn.log(base)))
        else:
            plain.append((base, exponent))
    event = fn.both(*events)
    log = combination((_spelt_out(part), times) for part, times in logs)
    if event is ZERO or dict(summands(log)).get(fn.LOG_ZERO, 0) > 0:
        return NOTHING
    kept = frozenset(event.args if is_call(event, "and") else {event} - {ONE})
    return Case(log, product(plain), kept, frozenset(unknowns))


def _spelt_out(part: Term) -> Term:
    """A count's chance stays a call by its family's name until the count is known."""
    if isinstance(part, Call) and part.name in FAMILIES and not part.args[0].unknowns:
        return FAMILIES[part.name].log_density(*part.args)
    return part


def sum_of(cases: Sequence[Case]) -> Case:
    """One case for several that have no unknowns of their own: a polynomial, if they all are."""
    pairs = list(map(_constant_and_shape, cases))
    constants, shapes = [constant for constant, _ in pairs], [shape for _, shape in pairs]
    if len(set(shapes)) == 1 and not any(constant.tests for constant in constants):
        with suppress(NotElementaryError, BayesworkError):
            ratios = (value(c.factor * Call((c.log - constants[0].log,), "exp")) for c in constants)
            return shapes[0].times(Case(constants[0].log, as_term(sum(ratios))))
    split = [exponential_parts(case.log) for case in cases]
    if all(rest is ZERO and _is_moderate(exact) for exact, rest in split):
        cases = [
            replace(case, log=ZERO, factor=case.factor * exact)
            for case, (exact, _) in zip(cases, split, strict=True)
        ]
    return case_of(factor=added(case.integrand for case in cases))


def _constant_and_shape(case: Case) -> tuple[Case, Case]:
    constant, varying = groups(replace(case, unknowns=case.parameters))
    return constant, replace(Case().times(*varying), unknowns=frozenset())


def _is_moderate(term: Term) -> bool:
    """Whether a product stays well within the range of floats."""
    return all(
        1e-30 < magnitude(base.value) < 1e30 if isinstance(base, Rational) else 0 < exponent <= 2
        for base, exponent in factors(term)
    )


def groups(case: Case) -> tuple[Case, list[Case]]:
    """The part of a case that holds none of its unknowns, and parts that share none."""
    parts = [(part, part.parameters & case.unknowns) for part in case.parts()]
    leaders = Leaders[Unknown]()
    for _, held in parts:
        leaders.join(held)
    members: dict[Unknown | None, list[Case]] = defaultdict(list)
    for x in sorted(case.unknowns, key=by_age):
        members[leaders.of(x)].append(Case(unknowns=frozenset([x])))
    for part, held in parts:
        members[leaders.of(next(iter(held))) if held else None].append(part)
    if list(members) != [None] and len(members) == 1:
        return Case(), [case]
    outside = Case().times(*members.pop(None, ()))
    return outside, [Case().times(*group) for group in members.values()]


def is_stepped(term: Term) -> bool:
    """Whether the term is constant but for jumps, and so has no density."""
    smooth = bottom_up([term], lambda part: part.unknowns and not is_call(part, *EVENTS))
    return all(part.is_discrete for part in smooth if isinstance(part, Unknown))
