"""Expressions as terms, with a note of each way in which one can fail to have a value."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Protocol

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case, case_of
from bayeswork.engine.continuous.discrete import DiscretePart
from bayeswork.engine.continuous.families import log_choose
from bayeswork.engine.continuous.plates import Columns
from bayeswork.engine.continuous.solving import line
from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.terms import (
    ENDLESS,
    HALF,
    ONE,
    ZERO,
    Rational,
    Sum,
    Term,
    Unknown,
    added,
    as_term,
    bottom_up,
    is_call,
    multiplied,
)
from bayeswork.engine.continuous.values import is_whole, possible_values
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Expr,
    Index,
    Item,
    Literal,
    Ref,
    is_constant,
    item_at,
    kind_of,
    number,
    place_of,
    position,
    rewrite,
)
from bayeswork.model.numbers import Exact, Real, is_finite
from bayeswork.model.spelling import spell

MARGIN = as_term(Fraction(1, 10**12))
_MOST_CORNERS = 64


@dataclass(frozen=True, slots=True)
class Context:
    """Where an expression stands.

    `guard` is the event that its branch is taken. `bound` stands in for some variables, whatever
    their index. With `columns` it is read for all observed repeats at once. Within the law of a
    variable that is drawn, `is_in_law` holds.
    """

    indices: Mapping[str, Exact] = field(default_factory=dict)
    guard: Term = ONE
    bound: Mapping[str, Term] = field(default_factory=dict)
    columns: Columns | None = None
    is_in_law: bool = False

    def where(self, event: Term) -> "Context":
        return replace(self, guard=fn.both(self.guard, event))

    def at(self, index: str, place: Exact) -> "Context":
        return replace(self, indices={**self.indices, index: place})

    def placed(self, expr: Expr) -> Expr:
        """The expression with a number for each running index."""
        numbers: dict[Expr, Expr] = {Index(name): Literal(at) for name, at in self.indices.items()}
        return rewrite(expr, numbers.get) if numbers else expr


@dataclass(frozen=True, slots=True)
class Fault:
    """An error, which is raised if its case has any weight. It arose `after` so many factors."""

    case: Case
    error: BayesworkError
    is_in_law: bool
    after: int


class FloorError(BayesworkError):
    """A floor is an unknown of its own, which a stand-in for many values cannot have."""

    def __init__(self, expr: Apply) -> None:
        cause = f"{spell(expr)} has more than {limits.STAIRS} steps inside the formula of a density"
        super().__init__("unsupported", cause, expr.place, "give the density a shorter range")


class Story(Protocol):
    """What a reader needs of the variables."""

    discrete: DiscretePart
    faults: list[Fault]
    parts: list[Case]

    def input(self, expr: Expr) -> Term: ...

    def element(self, ref: Ref, index: int | None) -> Term: ...

    def column(self, ref: Ref, columns: Columns) -> Term: ...

    def aggregate(self, expr: Aggregate, context: Context) -> Term: ...

    def floor(self, term: Term, columns: Columns | None) -> Term: ...


_ARITHMETIC = frozenset("+-*/^")


def _is_infinite(expr: Expr) -> bool:
    match expr:
        case Constant(definition=inner) | Apply("neg", (inner,)):
            return _is_infinite(inner)
        case Literal(Real() as value):
            return not is_finite(value)
    return False


class Reader:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._constants: dict[str, Term] = {}

    def term(self, expr: Expr, context: Context) -> Term:
        found = self._read(expr, context)
        return fn.as_event(found) if kind_of(expr) == "truth" else found

    def fail_where(self, event: Term, context: Context, error: BayesworkError) -> None:
        if case := case_of(tests=[_clearly(event), context.guard]):
            self._story.faults.append(Fault(case, error, context.is_in_law, len(self._story.parts)))

    def _read(self, expr: Expr, context: Context) -> Term:
        story, columns = self._story, context.columns
        match expr:
            case Literal():
                return as_term(story.discrete.coded(expr.value))
            case Constant():
                if expr.name not in self._constants:
                    self._constants[expr.name] = self.term(expr.definition, Context())
                return self._constants[expr.name]
            case Apply():
                return self._applied(expr, context)
            case Ref() if expr.name in context.bound:
                return context.bound[expr.name]
            case _ if columns and columns.vary_in(expr):
                return story.column(expr, columns) if isinstance(expr, Ref) else columns.of(expr)
            case Index():
                return as_term(context.indices[expr.name])
            case Item():
                return self._picked(
                    expr, expr.index, context, lambda at: self.term(item_at(expr, at), context)
                )
            case Ref() | Aggregate() if story.discrete.holds(expr):
                return story.input(context.placed(expr))
            case Ref(index=index) if index is not None:
                return self._picked(expr, index, context, lambda at: self._repeat(expr, at))
            case Ref():
                return story.element(expr, None)
            case Aggregate():
                return story.aggregate(expr, context)
        raise AssertionError(f"the engine was given a measure: {expr}")

    def _repeat(self, ref: Ref, at: int) -> Term:
        story, fixed = self._story, replace(ref, index=Literal(at))
        return story.input(fixed) if story.discrete.holds(fixed) else story.element(ref, at)

    def _picked(
        self, expr: Expr, index: Expr, context: Context, item: Callable[[int], Term]
    ) -> Term:
        key = self.term(index, context)
        if isinstance(key, Rational):
            return item(position(key.value, expr))
        items: dict[Exact, Term] = {}
        for at in listed_values(key, index):
            try:
                items[at] = item(position(at, expr))
            except BayesworkError as error:
                self.fail_where(fn.equal(key, as_term(at)), context, error)
        return fn.lookup(key, items, ZERO)

    def _applied(self, expr: Apply, context: Context) -> Term:
        name = expr.operator
        if name == "if":
            event = self.term(expr.operands[0], context)
            sides = zip((event, fn.negated(event)), expr.operands[1:], strict=True)
            then, otherwise = (
                ZERO if side is ZERO else self.term(operand, context.where(side))
                for side, operand in sides
            )
            return fn.choose(event, then, otherwise)
        if name in _ARITHMETIC and any(map(_is_infinite, expr.operands)):
            mend = "use inf only as the end of a range, or in a comparison"
            raise BayesworkError("model", "this does arithmetic on inf", expr.place, mend)
        if name == "blank":
            return self._story.input(context.placed(expr))
        if name in ("and", "or"):
            return self._connected(expr, context)
        terms = [self.term(operand, context) for operand in expr.operands]
        if name in _FUNCTIONS and ENDLESS in (terms[0], -terms[0]) and is_constant(expr):
            return as_term(number(expr))
        if name in _UNDEFINED:
            event, cause = _UNDEFINED[name](*terms)
            mend = 'rule that case out with "if", "within" or a condition'
            error = BayesworkError("model", f"{spell(expr)} {cause}", expr.place, mend)
            self.fail_where(event, context, error)
        if name in ("<", "<=", ">", ">=", "between"):
            _refuse_two_infinities(expr, terms)
        if name in ("floor", "mod"):
            inside = terms[0] if name == "floor" else terms[0] / terms[1]
            if is_whole(inside) or inside.unknowns.isdisjoint(context.bound.values()):
                whole = self._story.floor(inside, context.columns)
            else:
                whole = _staircase(inside, expr)
            return whole if name == "floor" else terms[0] - terms[1] * whole
        return _FUNCTIONS[name](*terms) if name in _FUNCTIONS else _OPERATIONS[name](terms)

    def _connected(self, expr: Apply, context: Context) -> Term:
        """Each event is read only where the ones before it leave the outcome open."""
        events: list[Term] = []
        for operand in expr.operands:
            events.append(self.term(operand, context))
            context = context.where(
                events[-1] if expr.operator == "and" else fn.negated(events[-1])
            )
            if context.guard is ZERO:
                break
        return fn.both(*events) if expr.operator == "and" else fn.either(*events)


def _staircase(term: Term, expr: Apply) -> Term:
    """The floor of a term, as the number of steps that it has passed."""
    low, high = span(term)
    if not high <= low + limits.STAIRS < math.inf:
        raise FloorError(expr)
    stairs = range(math.floor(low) + 1, math.ceil(high) + 1)
    return added(fn.at_least(term, as_term(stair)) for stair in stairs) + math.floor(low)


def _refuse_two_infinities(expr: Apply, terms: Sequence[Term]) -> None:
    """Terms take an infinite end for one that nothing reaches."""
    others = [term for term in terms if ENDLESS not in (term, -term)]
    if len(others) < len(terms) and ENDLESS in bottom_up(others, lambda _: True):
        cause = f"both sides of {spell(expr)} can be infinite"
        raise BayesworkError("unsupported", cause, expr.place, "compare with = inf or != inf")


def _clearly(event: Term) -> Term:
    """The event with a margin wherever rounding alone could make it seem to happen."""
    if is_call(event, "and", "or"):
        return (fn.both if is_call(event, "and") else fn.either)(*map(_clearly, event.args))
    if is_call(event, "positive", "nonnegative") and isinstance(inner := event.args[0], Sum):
        is_curved = not all(isinstance(part, Unknown) for part in inner.args)
        if is_curved and not any(x.is_discrete for x in inner.unknowns):
            return ZERO if _is_never_positive(inner) else fn.above(inner, MARGIN)
    return event


def _is_never_positive(term: Term) -> bool:
    """A term that is straight in each of its unknowns is highest at a corner of their ranges."""
    corners = [term]
    for x in term.unknowns:
        if len(corners) > _MOST_CORNERS or math.inf in (-x.low, x.high) or not line(term, x):
            return False
        corners = [fn.at(corner, x, as_term(end)) for corner in corners for end in (x.low, x.high)]
    return all(fn.above(corner, ZERO) is ZERO for corner in corners)


def listed_values(term: Term, expr: Expr) -> list[Exact]:
    values = possible_values(term)
    if values is None:
        cause = f"{spell(expr)} is used as an index, but its values cannot be listed"
        raise BayesworkError(
            "unsupported", cause, place_of(expr), 'cut it to a range with "within"'
        )
    return values


def _bad_power(base: Term, exponent: Term) -> tuple[Term, str]:
    if is_whole(exponent):
        return fn.both(fn.equal(base, ZERO), fn.above(ZERO, exponent)), "can divide by 0"
    return fn.above(ZERO, base), "can take a root of a negative number"


def _by_zero(_: Term, bottom: Term) -> tuple[Term, str]:
    return fn.equal(bottom, ZERO), "can divide by 0"


def _ways_to_choose(n: Term, k: Term) -> Term:
    return fn.choose(fn.between(k, ZERO, n), fn.exp(log_choose(n, k)), ZERO)


_UNDEFINED: dict[str, Callable[..., tuple[Term, str]]] = {
    "/": _by_zero,
    "mod": _by_zero,
    "^": _bad_power,
    "sqrt": lambda term: _bad_power(term, as_term(HALF)),
    "log": lambda term: (fn.at_least(ZERO, term), "can take the log of 0 or less"),
    "factorial": lambda n: (fn.above(ZERO, n) if is_whole(n) else ONE, "needs a whole number"),
    "C": lambda n, k: (ZERO if is_whole(n) and is_whole(k) else ONE, "needs whole numbers"),
}

_OPERATIONS: dict[str, Callable[[Sequence[Term]], Term]] = {
    "+": added,
    "-": lambda terms: terms[0] - terms[1],
    "*": multiplied,
    "/": lambda terms: terms[0] / terms[1],
    "neg": lambda terms: -terms[0],
    "sqrt": lambda terms: fn.power(terms[0], HALF),
    "factorial": lambda terms: fn.exp(fn.lgamma(terms[0] + 1)),
    "!=": lambda terms: fn.negated(fn.equal(*terms)),
    "<": lambda terms: fn.above(terms[1], terms[0]),
    "<=": lambda terms: fn.at_least(terms[1], terms[0]),
    "in": lambda terms: fn.either(*(fn.equal(terms[0], member) for member in terms[1:])),
}
_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "^": fn.power,
    "abs": fn.absolute,
    "min": fn.least,
    "max": fn.greatest,
    "exp": fn.exp,
    "log": fn.log,
    "C": _ways_to_choose,
    "=": fn.equal,
    ">": fn.above,
    ">=": fn.at_least,
    "between": fn.between,
    "not": fn.negated,
}
