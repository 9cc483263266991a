"""What can be called, with how many arguments, and what to say of a call that is out of place."""

from collections.abc import Sequence
from typing import get_args

from bayeswork.model.checking.scope import Scope, closest
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import AggregateName, MeasureName
from bayeswork.model.laws import FAMILIES
from bayeswork.model.operations import OPERATIONS
from bayeswork.model.syntax import Node, refuse_comma_number

FUNCTIONS = {name: found.parameters for name, found in OPERATIONS.items() if found.parameters}
LAWS = frozenset({*FAMILIES, "choice", "urn", "weights", "density"})
MEASURES: dict[str, MeasureName] = {name: name for name in get_args(MeasureName)}
# Questions whose answer is not a number.
QUESTIONS = frozenset(
    {"interval", "credible", "mode", "independent", "updates", "best", "strategy", "why"}
    | {"sensitivity"}
)

_USUAL_NAMES = {
    "N": "normal(mean, sd) or normal(mean, variance: 4), as books differ; n(...) is a count",
    "e": "E(x), or exp(x)",
    "Exp": "exponential(rate), or exp(x)",
    "categorical": "{a: 0.3, b: 0.7}",
    "randint": "choice(1..6)",
    "range": "1..6",
    "round": "floor(x + 1/2)",
    "print": "the question alone on its line",
    "exclusive": "assume exclusive(A, B), or ask P(A and B)",
}
_USUAL_NAMES |= dict.fromkeys(
    ("negative_binomial", "negbin", "nb"),
    "wait[3] ~ geometric(p), and sum(wait) for the trials up to the third success",
)


def split_at_bar(call: Node) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """A call's arguments, and what follows its bar."""
    if call.parts and call.parts[-1].form == "given":
        return call.parts[:-1], call.parts[-1].parts
    return call.parts, ()


def arguments(call: Node, names: Sequence[str], found: Sequence[Node] | None = None) -> list[Node]:
    """The arguments, of which there must be one for each of `names`."""
    found = call.parts if found is None else found
    if len(found) != len(names):
        raise wrong_count(call, ", ".join(names), len(found))
    return list(found)


def wrong_count(call: Node, shape: str, count: int) -> BayesworkError:
    refuse_comma_number(call)
    had = f"{count} argument{'s' * (count != 1)}" if count else "empty brackets"
    return call.error("syntax", f"{call.text} cannot take {had}", f"write {call.text}({shape})")


def misplaced(scope: Scope, call: Node) -> BayesworkError:
    """The refusal of a call that is not a function of numbers."""
    name = call.text
    if name in LAWS:
        cause = f"{name}(...) is a distribution, and has no value until something is drawn from it"
        return call.error("model", cause, f"write x ~ {name}(...) on a line above, and use x here")
    if name in QUESTIONS:
        cause = f"{name}(...) is a question, and its answer is not a number to work with"
        return call.error("model", cause, "ask it on a line of its own")
    known = [*FUNCTIONS, *MEASURES, *get_args(AggregateName), *sorted(LAWS | QUESTIONS)]
    if name in scope:
        mend = f"write {name} * (...) to multiply, or {name}[1] for a repeat"
    elif name in _USUAL_NAMES:
        mend = f"write {_USUAL_NAMES[name]}"
    elif meant := closest(name, known):
        mend = f'did you mean "{meant}"?'
    else:
        mend = f"the functions are {', '.join(FUNCTIONS)}, min and max"
    return call.error("name", f'there is no function or distribution "{name}"', mend)
