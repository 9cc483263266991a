"""The solver's numbers and the problem's names, in the form that figures show them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

from bayeswork.answers.results import Combination, Distribution, Table
from bayeswork.answers.solver import Solver
from bayeswork.explain.diagrams.colours import GREY, PALETTE, Colours
from bayeswork.explain.diagrams.data import Label, Quantity
from bayeswork.explain.diagrams.numerals import numerals_of
from bayeswork.explain.diagrams.structure import Structure, relations
from bayeswork.model.bases import Cases
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjunction,
    names_in,
    negation,
    walk,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.numbers import Number
from bayeswork.model.operations import OPPOSITE
from bayeswork.model.questions import AskDistribution
from bayeswork.model.spelling import spell
from bayeswork.model.values import Value, value_text

Chance: TypeAlias = Number | Bounds

OPEN = "A question mark stands where the facts leave a number open."
_SIGNS = {"`": "", "!=": "≠", "<=": "≤", ">=": "≥"}
_LONGEST_WORDING = 120
_MOST_OBSERVATIONS_NAMED = 3


class Reader:
    """All that the figures of one problem share."""

    def __init__(self, solver: Solver, blank: bool = False) -> None:
        self.solver = solver
        self.numerals = numerals_of(solver.problem, blank)
        self.colours = Colours(solver.problem)
        self.structure = Structure(solver.problem)
        self._result = cache(solver.result)

    def outcomes(self, subjects: Sequence[Expr], evidence: Evidence) -> dict[Combination, Chance]:
        """The chance of each combination of values, with true before false."""
        found: dict[Combination, Chance]
        match self._result(AskDistribution(tuple(subjects), evidence)):
            case Distribution(outcomes=outcomes):
                found = dict(outcomes)
            case Table(columns=columns, rows=((_, cells),)):
                found = {column: cell or 0 for column, cell in zip(columns, cells, strict=True)}
            case _:
                cause = (
                    f"this figure needs a list of values, and {wording(*subjects)} is continuous"
                )
                raise BayesworkError("unsupported", cause, mend="draw an event, such as x > 0")
        if all(isinstance(value, bool) for values in found for value in values):
            return {values: found[values] for values in sorted(found, reverse=True)}
        return found

    def possible(self, subjects: Sequence[Expr], evidence: Evidence) -> dict[Combination, Chance]:
        return {key: p for key, p in self.outcomes(subjects, evidence).items() if p != 0}

    def label(self, subjects: Sequence[Expr], values: Combination) -> Label:
        pairs = list(zip(subjects, values, strict=True))
        text = ", ".join(_value_wording(subject, value) for subject, value in pairs)
        subject, value = pairs[-1]
        match subject, value:
            case _, False:
                return Label(text, GREY)
            case Apply("=", (_, Literal(str(label)))), True:
                return Label(text, self.colours.of(label))
            case _, True:
                return Label(text, self.colours.of_subject(subject))
        return Label(text, self.colours.of(value))

    def can_count(self, subjects: Sequence[Expr], evidence: Evidence) -> bool:
        """Whether these are columns of a table of cases, or events of a counted population."""
        problem = self.solver.problem
        stated = walk(*(relation.left for relation in relations(problem)))
        counted = any(isinstance(part, Measure) and part.name == "n" for part in stated)
        names = names_in(*subjects, *(seen.subject for seen in evidence.observations))
        return (
            (counted or isinstance(problem.base, Cases))
            and all(isinstance(problem.variables[name].law, FromBase) for name in names)
            and all(seen.likelihood is None for seen in evidence.observations)
        )

    def amount(self, event: Expr, evidence: Evidence, counted: bool = False) -> Quantity:
        """How many cases the event holds, or how probable it is."""
        if not counted:
            return self.numerals.quantity(self.solver.probability(event, evidence))
        cases = conjunction(event, *(seen.subject for seen in evidence.observations))
        return self.numerals.count(self.solver.value(Measure("n", (cases,))))


def told_apart(labels: Sequence[Label]) -> list[Label]:
    """A few labels, recoloured if two would look alike."""
    if len({label.colour for label in labels}) == len(labels):
        return list(labels)
    return [Label(old.text, colour) for old, colour in zip(labels, PALETTE, strict=False)]


def weight(chance: Chance) -> Number:
    """The most that a chance can be, by which outcomes are ranked."""
    return chance.high if isinstance(chance, Bounds) else chance


def wording(*exprs: Expr) -> str:
    """Expressions as a caption gives them."""
    typed = ", ".join(map(spell, exprs))
    return tidy(re.sub(r'"[^"]*"|`|[!<>]=', lambda found: _SIGNS.get(found[0], found[0]), typed))


def _value_wording(subject: Expr, value: Value) -> str:
    if isinstance(value, bool):
        return wording(subject if value else denied(subject))
    return tidy(value_text(value))


def denied(event: Expr) -> Expr:
    """An event's negation as a caption gives it, with any `and` or `or` left whole."""
    if isinstance(event, Apply) and event.operator in OPPOSITE:
        return Apply(OPPOSITE[event.operator], event.operands)
    return negation(event)


def tidy(text: str) -> str:
    """Users' text on one line, with no control characters, and short enough to draw."""
    line = "".join(character if character.isprintable() else " " for character in text)
    return line if len(line) <= _LONGEST_WORDING else f"{line[: _LONGEST_WORDING - 1]}…"


def evidence_wording(evidence: Evidence) -> str:
    seen = evidence.observations
    if len(seen) > _MOST_OBSERVATIONS_NAMED:
        return f"{len(seen)} observations"
    return ", ".join(
        wording(one.subject) if one.likelihood is None else f"a report on {wording(one.subject)}"
        for one in seen
    )


def titled(title: str, evidence: Evidence) -> str:
    return f"{title}, given {evidence_wording(evidence)}" if evidence else title
