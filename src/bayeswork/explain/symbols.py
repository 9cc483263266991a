"""Expressions as mathematics, written the way the problem's author would write them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from bayeswork.explain.notation import (
    Call,
    Element,
    Fenced,
    Infix,
    Math,
    Name,
    Numeral,
    Over,
    Power,
    Prefix,
)
from bayeswork.explain.terms import MOST_TERMS, replaced
from bayeswork.model.expressions import (
    TRUE,
    Aggregate,
    Apply,
    Constant,
    Evidence,
    Expr,
    Index,
    Item,
    Literal,
    Measure,
    Observation,
    Ref,
    equals,
    kind_of,
    rewrite,
    walk,
)
from bayeswork.model.numbers import Real
from bayeswork.model.operations import COMPARISONS
from bayeswork.model.problem import Problem
from bayeswork.model.spelling import UNNAMED
from bayeswork.model.values import BLANK, Value, value_text

_INFIXES = COMPARISONS | {"or", "+", "-", "*", "mod", ".."}
_RELATIONS = COMPARISONS | {"in", "between", "blank"}
_MOST_EVENTS = 6
_MOST_PARTS = {"or": _MOST_EVENTS, "+": MOST_TERMS, "*": MOST_TERMS}
# So many like events on consecutive repeats are written as one; only so many are searched for them.
_SHORTEST_RUN, _MOST_GATHERED = 3, 120
_SAY_NOTHING_ALONE = frozenset({"yes", "no", "true", "false", BLANK})


def to_math(expr: Expr, problem: Problem | None = None) -> Math:
    """An expression as mathematics. With its problem, `jar = Jar1` is shortened to `Jar1`."""
    return _Writer(_telling_labels(problem)).write(expr)


def measure_math(
    name: str, subjects: Sequence[Expr], evidence: Evidence, problem: Problem | None = None
) -> Math:
    """`name(subjects | evidence)`, also where that is a distribution and not a number."""
    return _Writer(_telling_labels(problem)).measure(name, subjects, evidence)


def observations_math(seen: Sequence[Observation], problem: Problem | None = None) -> Math:
    return _Writer(_telling_labels(problem)).observations(seen)


def value_math(value: Value) -> Math:
    """A variable's value.

    >>> value_math("red"), value_math(3)
    (Name(text='red'), Numeral(value=3, text='3'))
    """
    if isinstance(value, str | bool):
        return Name(value_text(value))
    return Numeral(value, "" if isinstance(value, Real) else value_text(value))


def free_letter(problem: Problem, letters: str = "xyztuvw", otherwise: str = "unknown") -> str:
    """The first of some letters that the problem does not use as a name."""
    taken = {*problem.variables, *problem.constants}
    return next((letter for letter in letters if letter not in taken), otherwise)


def joined(operator: str, parts: Sequence[Math], most: int | None = None) -> Math:
    """The parts with an operator between them, and dots for the middle of more than `most`."""
    is_long = most is not None and len(parts) > most
    return parts[0] if len(parts) == 1 else Infix(operator, tuple(parts), is_long)


@lru_cache(maxsize=4)
def _telling_labels(problem: Problem | None) -> frozenset[Value]:
    """The labels that stand for their event, as only one variable has them."""
    if problem is None:
        return frozenset()
    variables = problem.variables.values()
    owners = Counter(label for variable in variables for label in variable.values)
    return frozenset(
        label
        for variable in variables
        for label in variable.values
        if variable.repeat is None
        and owners[label] == 1
        and isinstance(label, str)
        and label[:1].isalpha()
        and label.casefold() not in _SAY_NOTHING_ALONE
        and label not in problem.variables
        and label not in problem.constants
    )


@dataclass(frozen=True, slots=True)
class _Writer:
    telling_labels: frozenset[Value]

    def write(self, expr: Expr) -> Math:
        match expr:
            case Literal(value=value, text=text):
                return value_math(value) if isinstance(value, str | bool) else Numeral(value, text)
            case Ref(index=index) | Item(index=index) if index is not None:
                return Element(Name(expr.name), self.write(index))
            case Apply():
                return self._idiom(expr) or self._applied(expr)
            case Aggregate(index=index) if index.startswith(UNNAMED):
                return Call(expr.name, (self.write(_over_its_slice(expr)),))
            case Aggregate(name, index, first, last, body):
                running = Infix("in", (Name(index), self.write(Apply("..", (first, last)))))
                return Call(name, (Infix(" ", (self.write(body), Name("for"), running)),))
            case Measure(name="n", arguments=(event,)) if event == TRUE and not expr.evidence:
                return Call("n", (Name("all"),))
            case Measure(name="value", arguments=(decision, *findings)):
                learnt = joined(",", [self.write(finding) for finding in findings], _MOST_EVENTS)
                known = self.measure("value", (decision,), expr.evidence).arguments
                return Call("value", (Fenced(learnt, "{}") if findings[1:] else learnt, *known))
            case Measure():
                return self.measure(expr.name, expr.arguments, expr.evidence)
        return Name(expr.name)

    def measure(self, name: str, subjects: Sequence[Expr], evidence: Evidence) -> Call:
        arguments = [self.write(subject) for subject in subjects]
        if evidence:
            arguments[-1] = Infix("|", (arguments[-1], self.observations(evidence.observations)))
        match arguments:
            case [Fenced(inner, "()")]:
                return Call(name, (inner,))
        return Call(name, tuple(arguments))

    def observations(self, seen: Sequence[Observation]) -> Math:
        if len(seen) <= _MOST_GATHERED and not any(one.likelihood for one in seen):
            seen = list(map(Observation, with_runs([one.subject for one in seen])))
        ends = seen if len(seen) <= _MOST_EVENTS else (*seen[:_MOST_EVENTS], seen[-1])
        return joined(",", [self._observation(one) for one in ends], _MOST_EVENTS)

    def _observation(self, seen: Observation) -> Math:
        subject = self.write(seen.subject)
        return subject if seen.likelihood is None else Infix(" ", (Name("report on"), subject))

    def _idiom(self, expr: Apply) -> Math | None:
        """A shorter way to write an event than operator by operator, if there is one."""
        match expr:
            case Apply("and", (Apply(first, (low, middle)), Apply(second, (same, high)))) if (
                middle == same
                and {first, second} <= {"<", "<="}
                and "truth" not in map(kind_of, (low, middle, high))
            ):
                left = Infix(first, (self.write(low), self.write(middle)))
                return Infix(second, (left, self.write(high)))
            case Apply("and", events):
                return joined("and", list(map(self.write, with_runs(events))), _MOST_EVENTS)
            case Apply("=", (Ref(kind="truth") as event, Literal(bool(happened)))):
                return self.write(equals(event, happened))
            case Apply("=", (Ref(index=None), Literal(label))) if label in self.telling_labels:
                return value_math(label)
            case Apply("=", (Ref() as seen, Literal(Fraction() as value, ""))):
                return Infix("=", (self.write(seen), value_math(value)))
        return None

    def _applied(self, expr: Apply) -> Math:
        parts = tuple(self.write(operand) for operand in expr.operands)
        if expr.operator in _RELATIONS:
            # Side by side, two would read as a chain: (a = 1) = (b = 1) is not a = 1 = b = 1.
            parts = tuple(Fenced(part) if _is_relation(part) else part for part in parts)
        match expr.operator, parts:
            case operator, _ if operator in _INFIXES:
                return joined(operator, parts, _MOST_PARTS.get(operator))
            case "/", (top, bottom):
                return Over(top, bottom)
            case "^", (base, exponent):
                return Power(base, exponent)
            case "not" | "neg", (operand,):
                return Prefix("not" if expr.operator == "not" else "-", operand)
            case "in", (subject, *members):
                return Infix("in", (subject, Fenced(joined(",", members, 12), "{}")))
            case "between", (subject, low, high):
                return Infix("<=", (low, subject, high))
            case "blank", (subject,):
                return Infix("=", (subject, Name(BLANK)))
            case "if", (condition, then, otherwise):
                words = (Name("if"), condition, Name("then"), then, Name("else"), otherwise)
                return Fenced(Infix(" ", words))
        return Call(expr.operator, parts)


def with_runs(events: Sequence[Expr]) -> Sequence[Expr]:
    """The events, with `all(x[1..3] = red)` for each run of one event on consecutive repeats."""
    if not _SHORTEST_RUN <= len(events) <= _MOST_GATHERED:
        return events
    gathered: list[Expr] = []
    for pattern, run in groupby(enumerate(events), lambda placed: _pattern(*placed)):
        places = [place for place, _ in run]
        if pattern is None or len(places) < _SHORTEST_RUN:
            gathered += (events[place] for place in places)
        else:
            body, offset = pattern
            first, last = (Literal(places[end] + offset) for end in (0, -1))
            gathered.append(Aggregate("all", UNNAMED, first, last, body))
    return gathered


def _pattern(place: int, event: Expr) -> tuple[Expr, int] | None:
    """An event on one repeat with its index left open, and that index less the event's place."""
    match [part for part in walk(event) if isinstance(part, Ref | Aggregate)]:
        case [Ref(index=Literal(int(turn))) as draw]:
            return replaced(event, draw, replace(draw, index=Index(UNNAMED))), turn - place
    return None


def _is_relation(math: Math) -> bool:
    return isinstance(math, Infix) and math.operator in _RELATIONS


def _over_its_slice(gathered: Aggregate) -> Expr:
    """The body with `x[1..3]`, or plain `x`, in place of the running repeat."""
    running = Index(gathered.index)
    span = Apply("..", (gathered.first, gathered.last))

    def spread(part: Expr) -> Expr | None:
        if isinstance(part, Ref) and part.index == running:
            return Ref(part.name, part.kind, span if gathered.sliced else None)
        if isinstance(part, Constant):
            return part
        return span if part == running else None

    return rewrite(gathered.body, spread)
