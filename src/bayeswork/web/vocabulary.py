"""The words that the editor colours and completes, taken from the language itself."""

from typing import get_args

from bayeswork.model.checking import calls
from bayeswork.model.expressions import AggregateName
from bayeswork.model.families import FAMILIES
from bayeswork.model.problem import Problem
from bayeswork.model.questions import FigureName
from bayeswork.model.spelling import spell_name, spell_value
from bayeswork.model.syntax import COMMANDS, RESERVED

_PHRASES = ("with replacement", "without replacement", "by utility", "by loss")
_MOST_NAMES = 5_000


def vocabulary() -> dict[str, object]:
    """Each function comes with the names of its arguments, where they are fixed."""
    others = (*calls.LAWS, *calls.MEASURES, *calls.QUESTIONS, *get_args(AggregateName), "exclusive")
    families = {name: family.names for name, family in FAMILIES.items()}
    return {
        "keywords": sorted(RESERVED),
        "commands": sorted(COMMANDS),
        "phrases": _PHRASES,
        "functions": dict.fromkeys(sorted(others), ()) | calls.FUNCTIONS | families,
        "figures": get_args(FigureName),
    }


def names_of(problem: Problem) -> list[tuple[str, str]]:
    """A problem's own words as they are typed, each with what it is."""
    names = {spell_name(name): "constant" for name in problem.constants}
    names |= {spell_name(name): "decision" for name in problem.decisions}
    names |= {spell_name(name): "variable" for name in problem.variables}
    for variable in problem.variables.values():
        for label in (value for value in variable.values if isinstance(value, str)):
            names.setdefault(spell_value(label), "label")
    return list(names.items())[:_MOST_NAMES]
