"""Checked expressions: every name is resolved and every operand is of the right kind.

Arithmetic is kept as it was written, so the work can show `30/50`. Equality ignores places and
spellings.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal as OneOf
from typing import TypeAlias

from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.numbers import Number, decimal_text
from bayeswork.model.operations import TRUTH_VALUED, as_number, operate, whole
from bayeswork.model.values import Kind, Value, kind_of_value, value_text

AggregateName: TypeAlias = OneOf["sum", "mean", "min", "max", "distinct", "count", "any", "all"]
MeasureName: TypeAlias = OneOf[
    "P", "n", "odds", "E", "Var", "SD", "median", "quantile", "f", "utility", "loss", "value"
]
DECISION_MEASURES = frozenset({"utility", "loss", "value"})


@dataclass(frozen=True, slots=True)
class Literal:
    """A value, with its spelling if that is worth keeping (`90%`, `0.50`)."""

    value: Value
    text: str = field(default="", compare=False)
    # Keeps `true` apart from 1, which Python takes for equal.
    kind: Kind = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", kind_of_value(self.value))


@dataclass(frozen=True, slots=True)
class Constant:
    """A use of a name that involves no chance: `sens = 0.9`, or an answer, `p = P(A | B)`."""

    name: str
    definition: "Expr"


@dataclass(frozen=True, slots=True)
class Ref:
    """A variable, or with an index one repeat of it."""

    name: str
    kind: Kind = field(compare=False)
    index: "Expr | None" = None
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Index:
    """The running index of a repeat, an aggregate or a `for`."""

    name: str


@dataclass(frozen=True, slots=True)
class Item:
    """An item of a named list, counted from 1."""

    name: str
    items: tuple["Expr", ...]
    index: "Expr"
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator of `model.operations` on its operands.

    `and`, `or`, `+`, `*`, `min` and `max` take any number. `x in {a, b}` is `in(x, a, b)`,
    `x in a..b` is `between(x, a, b)`, and a chain of comparisons is their `and`.
    """

    operator: str
    operands: tuple["Expr", ...]
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Aggregate:
    """`body` gathered over `index` from `first` to `last`.

    `count(x = red)` on five repeats is `count` of `x[#] = red` for `#` from 1 to 5.
    """

    name: AggregateName
    index: str
    first: "Expr"
    last: "Expr"
    body: "Expr"
    sliced: bool = field(default=True, compare=False)
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Observation:
    """An event seen, or with `likelihood` a report that weighs each value of `subject`."""

    subject: "Expr"
    likelihood: tuple[tuple[Value, "Expr"], ...] | None = None
    place: Place | None = field(default=None, compare=False, repr=False)

    @property
    def weight(self) -> "Expr":
        """What the observation multiplies an outcome's probability by; an event is 1 or 0."""
        if self.likelihood is None:
            return self.subject
        terms = (
            Apply("*", (Apply("=", (self.subject, Literal(value))), weight))
            for value, weight in self.likelihood
        )
        return Apply("+", tuple(terms), self.place)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a question takes as known: the `observe` lines above it, and what follows its bar."""

    observed: tuple[Observation, ...] = ()
    given: tuple["Expr", ...] = ()

    @property
    def observations(self) -> tuple[Observation, ...]:
        """All of it, in order."""
        asked = (Observation(event, place=place_of(event)) for event in self.given)
        return (*self.observed, *asked)

    @property
    def weights(self) -> tuple["Expr", ...]:
        """What each observation multiplies an outcome's probability by."""
        return tuple(observation.weight for observation in self.observations)

    def and_given(self, *events: "Expr") -> "Evidence":
        return Evidence(self.observed, (*self.given, *events))

    def __bool__(self) -> bool:
        return bool(self.observed or self.given)


NO_EVIDENCE = Evidence()


@dataclass(frozen=True, slots=True)
class Measure:
    """A number read off the distribution, such as `P(A | B)`.

    `P`, `n` and `odds` have one event for an argument; `E`, `Var`, `SD` and `median` one number;
    `quantile` a number and a level; `f` an equation a variable. `utility` and `loss` have the
    decision's name and an option as labels, and `value` the decision's name and then the findings.
    """

    name: MeasureName
    arguments: tuple["Expr", ...]
    evidence: Evidence = NO_EVIDENCE
    place: Place | None = field(default=None, compare=False, repr=False)


Expr: TypeAlias = Literal | Constant | Ref | Index | Item | Apply | Aggregate | Measure

TRUE = Literal(True)
FALSE = Literal(False)


def place_of(expr: Expr) -> Place | None:
    return None if isinstance(expr, Literal | Constant | Index) else expr.place


def kind_of(expr: Expr) -> Kind:
    match expr:
        case Literal() | Ref():
            return expr.kind
        case Constant(definition=inner) | Item(items=(inner, *_)):
            return kind_of(inner)
        case Apply(operator="if", operands=(_, then, otherwise)):
            return kind if (kind := kind_of(then)) == kind_of(otherwise) else "number"
        case Apply(operator=name) if name in TRUTH_VALUED:
            return "truth"
        case Aggregate(name="any" | "all"):
            return "truth"
    return "number"


def parts(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside this one. A measure is a closed number, and has none."""
    match expr:
        case Apply():
            return expr.operands
        case Ref(index=index) if index is not None:
            return (index,)
        case Constant():
            return (expr.definition,)
        case Item():
            return (*expr.items, expr.index)
        case Aggregate():
            return (expr.first, expr.last, expr.body)
    return ()


def walk(*exprs: Expr) -> Iterator[Expr]:
    """Every expression inside these, themselves included, in reading order."""
    pending = list(reversed(exprs))
    constants: set[str] = set()
    while pending:
        expr = pending.pop()
        yield expr
        if isinstance(expr, (Literal, Measure)):
            continue
        if isinstance(expr, Constant):
            if expr.name in constants:
                continue
            constants.add(expr.name)
        pending.extend(reversed(parts(expr)))


def names_in(*exprs: Expr) -> tuple[str, ...]:
    """The variables that these expressions use, in order of first use."""
    return tuple(dict.fromkeys(part.name for part in walk(*exprs) if isinstance(part, Ref)))


def refs_in(*exprs: Expr) -> tuple[Ref, ...]:
    """The variables and repeats that these expressions use, in order of first use."""
    return tuple(dict.fromkeys(part for part in walk(*exprs) if isinstance(part, Ref)))


def has_index(*exprs: Expr) -> bool:
    """Whether these use the index of a repeat or of an aggregate."""
    return any(isinstance(part, Index) for part in walk(*exprs))


def measures_in(*exprs: Expr) -> tuple[Measure, ...]:
    """The measures in these expressions, in order of first use."""
    return tuple(dict.fromkeys(part for part in walk(*exprs) if isinstance(part, Measure)))


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """The expression with each outermost part for which `change` gives a new one replaced."""
    if (changed := change(expr)) is not None:
        return changed
    inner = tuple(rewrite(part, change) for part in parts(expr))
    match expr:
        case Apply():
            return Apply(expr.operator, inner, expr.place)
        case Ref() if inner:
            return Ref(expr.name, expr.kind, inner[0], expr.place)
        case Constant():
            return Constant(expr.name, inner[0])
        case Item():
            return Item(expr.name, inner[:-1], inner[-1], expr.place)
        case Aggregate():
            return replace(expr, first=inner[0], last=inner[1], body=inner[2])
    return expr


def with_index(expr: Expr, index: str, value: Expr) -> Expr:
    """The expression with `value` for a running index, but for where an aggregate reuses its name.

    >>> with_index(Ref("x", "number", Index("i")), "i", Literal(2)).index
    Literal(value=2, text='')
    """

    def placed(part: Expr) -> Expr | None:
        match part:
            case Index(name) if name == index:
                return value
            case Aggregate(first=first, last=last) if part.index == index:
                return replace(part, first=rewrite(first, placed), last=rewrite(last, placed))
        return part if isinstance(part, Constant) else None

    return rewrite(expr, placed)


def is_constant(expr: Expr) -> bool:
    if isinstance(expr, Literal):
        return True
    return not any(isinstance(part, (Ref, Index, Measure)) for part in walk(expr))


def evaluate(
    expr: Expr,
    indices: Mapping[str, Number] | None = None,
    look_up: Callable[[Ref | Measure], Value] | None = None,
) -> Value:
    """The value of an expression, with `look_up` giving that of each variable and measure.

    A repeat reaches `look_up` with its index worked out.

    >>> evaluate(Apply("-", (Literal(1), Apply("/", (Literal(25), Literal(36))))))
    Fraction(11, 36)
    """
    known = indices or {}

    def value(part: Expr) -> Value:
        return evaluate(part, known, look_up)

    match expr:
        case Literal():
            return expr.value
        case Constant():
            return value(expr.definition)
        case Index():
            return known[expr.name]
        case Item():
            return value(item_at(expr, value(expr.index)))
        case Apply():
            return _applied(expr, value)
        case Aggregate():
            span = range(position(value(expr.first), expr), position(value(expr.last), expr) + 1)
            terms = [evaluate(expr.body, {**known, expr.index: i}, look_up) for i in span]
            return _gathered(expr, terms)
    assert look_up is not None, f"{expr} is not a constant"
    if isinstance(expr, Ref) and expr.index is not None:
        return look_up(Ref(expr.name, expr.kind, Literal(value(expr.index)), expr.place))
    return look_up(expr)


def _applied(expr: Apply, value: Callable[[Expr], Value]) -> Value:
    match expr.operator, expr.operands:
        case "if", (condition, then, otherwise):
            return value(then if value(condition) else otherwise)
        case "and", events:
            return all(map(value, events))
        case "or", events:
            return any(map(value, events))
    try:
        return operate(expr.operator, *map(value, expr.operands))
    except BayesworkError as error:
        raise error.at(expr.place) from None


def _gathered(expr: Aggregate, terms: list[Value]) -> Value:
    if expr.name == "distinct":
        return len(set(terms))
    if expr.name == "mean" and terms:
        return operate("/", operate("+", *terms), len(terms))
    if expr.name in ("mean", "min", "max") and not terms:
        raise of_nothing(expr)
    return operate(GATHERED_BY[expr.name], *terms)


GATHERED_BY = {"sum": "+", "count": "+", "any": "or", "all": "and", "min": "min", "max": "max"}


def of_nothing(expr: Aggregate) -> BayesworkError:
    cause = f"this takes the {expr.name} of no repeats at all"
    return BayesworkError("model", cause, expr.place, 'give that case its own branch of "if"')


def position(index: Value, within: Expr) -> int:
    """An index as an `int`."""
    found = None if isinstance(index, str) else whole(index)
    if found is None:
        cause = f"an index must be a whole number, and this one is {value_text(index)}"
        raise BayesworkError("name", cause, place_of(within), "indices run 1, 2, 3 and so on")
    return found


def item_at(item: Item, index: Value) -> Expr:
    at, length = position(index, item), len(item.items)
    if not 1 <= at <= length:
        mend = f"its items are numbered from 1 to {length}"
        cause = f"there is no {item.name}[{decimal_text(at)}]"
        raise BayesworkError("name", cause, item.place, mend)
    return item.items[at - 1]


def number(expr: Expr) -> Number:
    """The value of a constant that is a number, or an event, which counts as 1 or 0."""
    return as_number(evaluate(expr))


def equals(subject: Expr, value: Value) -> Expr:
    """The event that `subject` takes this value, as a person would write it."""
    if kind_of(subject) == "truth":
        return subject if value else negation(subject)
    if isinstance(value, str) and kind_of(subject) == "number":
        return Apply("blank", (subject,))
    return Apply("=", (subject, Literal(value)))


def event_of(subjects: Sequence[Expr], values: Sequence[Value]) -> Expr:
    """The event that the subjects take these values."""
    return conjunction(*map(equals, subjects, values))


def negation(event: Expr) -> Expr:
    if isinstance(event, Apply) and event.operator == "not":
        return event.operands[0]
    return Apply("not", (event,), place_of(event))


def conjuncts(*events: Expr) -> tuple[Expr, ...]:
    """The events, with each `and` taken apart."""
    found: list[Expr] = []
    for event in events:
        if isinstance(event, Apply) and event.operator == "and":
            found.extend(conjuncts(*event.operands))
        elif event != TRUE:
            found.append(event)
    return tuple(found)


def conjunction(*events: Expr) -> Expr:
    found = conjuncts(*events)
    return Apply("and", found) if len(found) > 1 else next(iter(found), TRUE)
