"""The numbers that a problem gives, each with its name, and the problem with one of them moved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import NamedTuple, TypeVar, cast

from bayeswork.answers.reach import payoffs_in
from bayeswork.model.bases import Facts, Relation
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Constant,
    Expr,
    Item,
    Literal,
    Measure,
    Ref,
    equals,
    evaluate,
    is_constant,
    kind_of,
    negation,
    number,
    walk,
)
from bayeswork.model.laws import (
    Branch,
    Certain,
    Family,
    Law,
    Listed,
    Ranged,
    Rows,
    Within,
    is_derived,
)
from bayeswork.model.numbers import Number, is_finite, ratio
from bayeswork.model.problem import Problem, Variable
from bayeswork.model.spelling import spell, spell_name

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Input:
    """A number, and the very place where it is `written`; a `rest` has none.

    `others` share a total of 1 with it, and make room for it in proportion.
    """

    name: str
    value: Number
    written: Expr | None
    others: tuple[Expr, ...] = ()
    is_chance: bool = False

    def moved(self, within: _T, value: Number) -> _T:
        """Part of a problem, with this number at another value."""
        room = ratio(1 - value, 1 - self.value) if self.others else 1
        changes = {id(other): Literal(number(other) * room) for other in self.others}
        if self.written is not None:
            changes[id(self.written)] = Literal(value)
        return _with(within, changes)


def _with(thing: _T, changes: Mapping[int, Expr]) -> _T:
    """Parts are known by identity, since the same number may stand in many places."""
    changed: object = thing
    if id(thing) in changes:
        changed = changes[id(thing)]
    elif isinstance(thing, tuple):
        changed = tuple(_with(part, changes) for part in thing)
    elif isinstance(thing, dict):
        changed = {name: _with(part, changes) for name, part in thing.items()}
    elif is_dataclass(thing) and not isinstance(thing, type | Literal):
        held = (field.name for field in fields(thing) if field.compare)
        changed = replace(thing, **{name: _with(getattr(thing, name), changes) for name in held})
    return cast(_T, changed)


class _Role(NamedTuple):
    """What a number is, such as the chance of an event, and in which case."""

    what: str
    is_chance: bool = False
    cases: tuple[str, ...] = ()

    def when(self, *cases: str) -> "_Role":
        return self._replace(cases=(*self.cases, *cases))

    def __str__(self) -> str:
        cases = ", ".join(self.cases)
        if self.is_chance:
            return f"P({self.what} | {cases})" if cases else f"P({self.what})"
        return f"{self.what} if {cases}" if cases else self.what


def is_plain(expr: Expr) -> bool:
    """Whether this is one number as it was written, such as `5%` or `1/3`, with no name in it."""
    is_named = any(isinstance(part, Constant | Item) for part in walk(expr))
    return kind_of(expr) == "number" and is_constant(expr) and not is_named


def written_inputs(
    problem: Problem, variables: Iterable[Variable], measures: Sequence[Measure]
) -> list[Input]:
    """The unnamed numbers behind some measures: in the laws of `variables`, facts and payoffs."""
    finder = _Finder(problem)
    found = list(_in_facts(problem.base)) if isinstance(problem.base, Facts) else []
    for variable in variables:
        if not is_derived(variable.law):
            found += finder.in_law(variable, variable.law, ())
    for measure in measures:
        found += finder.in_measure(measure)
    distinct = {id(one.written or one): one for one in found if is_finite(one.value)}
    return list(distinct.values())


class _Finder:
    """Numbers count where they are quantities, and not where they only name or pick a case."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._visited: set[str] = set()

    def in_measure(self, measure: Measure) -> Iterator[Input]:
        payoffs = payoffs_in(self._problem, measure)
        for decision in self._problem.decisions.values():
            for option, payoff in decision.options:
                if any(payoff is other for other in payoffs):
                    yield from self._in(payoff, _Role(f"{decision.by} of {option}"))
        for report in measure.evidence.observed:
            for value, weight in report.likelihood or ():
                role = _Role("likelihood of the report").when(spell(equals(report.subject, value)))
                yield from self._in(weight, role)
        for part in walk(*measure.arguments) if measure.name in ("E", "Var", "SD") else ():
            if isinstance(part, Ref):
                yield from self._in(part, _Role(part.name))

    def in_law(self, variable: Variable, law: Law, cases: tuple[str, ...]) -> Iterator[Input]:
        name = spell_name(variable.name)
        match law:
            case Certain(value) | Ranged(weight=value) if value is not None:
                yield from self._in(value, _Role(name, cases=cases))
            case Family("bernoulli", (chance,)):
                yield from self._in(chance, _Role(name, True, cases))
            case Family(_, arguments):
                for parameter, argument in law.declared.by_name(arguments).items():
                    yield from self._in(argument, _Role(f"{parameter} of {name}", cases=cases))
            case Listed(style) if style != "choice":
                yield from self._in_list(Ref(variable.name, variable.kind), law, cases)
            case Within(inner):
                yield from self.in_law(variable, inner, cases)
            case Branch(condition, then, otherwise):
                yield from self.in_law(variable, then, (*cases, spell(condition)))
                yield from self.in_law(variable, otherwise, (*cases, spell(negation(condition))))
            case Rows(subjects, rows, otherwise):
                for values, row in rows:
                    events = map(spell, map(equals, subjects, values))
                    yield from self.in_law(variable, row, (*cases, *events))
                if otherwise:
                    yield from self.in_law(variable, otherwise, (*cases, "any other case"))

    def _in_list(self, subject: Ref, law: Listed, cases: tuple[str, ...]) -> Iterator[Input]:
        entries = []
        for value, weight in law.entries:
            is_written = isinstance(value, Literal)
            event = equals(subject, evaluate(value)) if is_written else Apply("=", (subject, value))
            what = spell(event) if law.style == "shares" else f"weight of {spell(event)}"
            entries.append((_Role(what, law.style == "shares", cases), weight))
        if law.style == "shares" and all(not w or is_plain(w) for _, w in entries):
            yield from _shares([(str(role), weight) for role, weight in entries])
        else:
            yield from (one for role, w in entries if w for one in self._in(w, role))

    def _in(self, expr: Expr, role: _Role, is_whole: bool = True) -> Iterator[Input]:
        if is_plain(expr):
            # The 1 of `1 - p` is no estimate.
            if is_whole or abs(number(expr)) != 1:
                name = str(role) if is_whole else f"the {spell(expr)} in {role}"
                yield Input(name, number(expr), expr, is_chance=is_whole and role.is_chance)
            return
        match expr:
            case Apply("if", (condition, then, otherwise)):
                yield from self._in(then, role.when(spell(condition)), is_whole)
                last = () if _is_if(otherwise) else (spell(negation(condition)),)
                yield from self._in(otherwise, role.when(*last), is_whole)
            case Apply("^", (inner, _)) | Aggregate(body=inner):
                yield from self._in(inner, role, is_whole=False)
            case Apply(operands=operands) if kind_of(expr) == "number":
                yield from (one for part in operands for one in self._in(part, role, False))
            case Item(name, items):
                for at, item in enumerate(items, 1):
                    yield from self._in(item, _Role(f"{spell_name(name)}[{at}]"))
            case Constant(name) | Ref(name) if name not in self._visited:
                self._visited.add(name)
                yield from self._in_definition(expr)

    def _in_definition(self, named: Constant | Ref) -> Iterator[Input]:
        if isinstance(named, Ref):
            variable = self._problem.variables[named.name]
            yield from self.in_law(variable, variable.law, ()) if is_derived(variable.law) else ()
        elif not is_plain(named.definition):
            yield from self._in(named.definition, _Role(spell_name(named.name)))


def _is_if(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.operator == "if"


def _shares(entries: Sequence[tuple[str, Expr | None]]) -> Iterator[Input]:
    """Chances of one distribution. Of just two that make up 1, the second adds nothing new."""
    written = [chance for _, chance in entries if chance]
    rest = 1 - sum(map(number, written))
    is_pair = len(entries) == 2 and (not rest or len(written) == 1)
    for name, chance in entries[:1] if is_pair else entries:
        others = tuple(other for other in written if other is not chance)
        yield Input(name, number(chance) if chance else rest, chance, others, is_chance=True)


def _in_facts(facts: Facts) -> Iterator[Input]:
    distributions: dict[object, list[tuple[str, Expr | None]]] = {}
    for fact in facts.facts:
        if not isinstance(fact, Relation):
            continue
        for side, other in ((fact.left, fact.right), (fact.right, fact.left)):
            match side, fact.comparison:
                case Measure("P", (event,), evidence), "=" if is_plain(other):
                    entries = distributions.setdefault((_subject_of(event), evidence), [])
                    entries.append((spell(side), other))
                case _ if is_plain(other):
                    yield Input(spell(side), number(other), other)
    for entries in distributions.values():
        yield from _shares(entries)


def _subject_of(event: Expr) -> Expr:
    match event:
        case Apply("=", (Ref() as subject, Literal())) | Apply("not", (subject,)):
            return subject
    return event
