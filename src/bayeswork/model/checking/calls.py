"""What can be called, with how many arguments, and what to say of a call that is out of place."""

import re
from collections.abc import Sequence
from typing import get_args

from bayeswork.model.checking.scope import DIE, Scope, closest
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import AggregateName, MeasureName
from bayeswork.model.families import FAMILIES
from bayeswork.model.operations import OPERATIONS
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node, function_name, refuse_comma_number
from bayeswork.model.wording import listed

FUNCTIONS = {name: found.parameters for name, found in OPERATIONS.items() if found.parameters}
LAWS = frozenset({*FAMILIES, "choice", "urn", "weights", "density"})
MEASURES: dict[str, MeasureName] = {name: name for name in get_args(MeasureName)}
# Questions whose answer is not a number.
QUESTIONS = frozenset(
    {"interval", "credible", "mode", "independent", "updates", "best", "strategy", "why"}
    | {"sensitivity"}
)
KNOWN = (*FUNCTIONS, *MEASURES, *get_args(AggregateName), *sorted(LAWS | QUESTIONS))

_USUAL_NAMES = {
    "N": "normal({0}, {1}) if {1} is the sd, or normal({0}, variance: {1}), as books differ",
    "e": "E({0}), or exp({0})",
    "Exp": "exponential({0}) if {0} is the rate, or exponential(mean: {0}), as books differ",
    "percentile": "quantile({0}, 90%) for the 90th",
    "categorical": "{{a: 0.3, b: 0.7}}",
    "randint": "choice(1..6)",
    "range": "1..6",
    "print": "the question alone on its line",
    "exclusive": "assume exclusive(A, B), or ask P(A and B)",
}
_USUAL_NAMES |= dict.fromkeys(("Φ", "phi", "pnorm"), "z ~ normal(0, 1), and ask P(z <= {0})")
_USUAL_NAMES |= dict.fromkeys(("binompdf", "binomcdf"), "x ~ binomial({0}, {1}), and ask about x")
_USUAL_NAMES |= {
    word: f"{name}({', '.join(family.names)}), but mind that books differ. {family.reading[:-1]}"
    for name, family in FAMILIES.items()
    for word in family.ambiguous.split()
}
_JOINT_NORMAL = re.compile(r"(bi|multi|joint)(variate)?_?(normal|gaussian)|[bm]vn(orm(al)?)?")
_NAMESAKES = {
    "binomial": "; the ways to choose k of n are C(n, k)",
    "logistic": "; the logistic function is 1 / (1 + exp(-z))",
}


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


def refuse_product(scope: Scope, question: Node) -> None:
    """Refuse `p(1 - p)` or `sd(1 + r)`, where that word is a constant and nothing is random."""
    if question.document is None or [part.form for part in question.parts] != ["sum"]:
        return
    (inner,) = question.parts
    word = re.split(r"\W", question.document.text[question.start : inner.start])[0]
    if word in scope.constants and not any(node.text in scope.variables for node in inner.walk()):
        cause = f"{word}(...) is a question, and not a product with the constant {word}"
        raise question.error("model", cause, f"write {word} * ({write(inner)})")


def no_law(scope: Scope, word: Node, targets: Sequence[Node]) -> BayesworkError:
    """The refusal of an unknown word after `~`."""
    name = function_name(word.text)
    if _JOINT_NORMAL.fullmatch(name):
        x, y = map(write, targets[:2]) if targets[1:] else ("X", "Y")
        mend = (
            f"draw one at a time: {x} ~ normal(m1, s1), and then {y} ~ normal(a + b*{x}, s), where "
            "for a correlation r, b = r*s2/s1, a = m2 - b*m1 and s = s2*sqrt(1 - r^2)"
        )
    elif name == "multinomial":
        mend = "draw repeats, as in x[10] ~ {a: 0.3, b: 0.5, c: 0.2}, and ask about count(x = a)"
    elif name in LAWS:
        shape = ", ".join(FAMILIES[name].names) if name in FAMILIES else "..."
        return word.error("syntax", f"{word.text} needs its arguments", f"write {name}({shape})")
    elif word.form == "name" and (
        closest(word.text, [*scope.variables, *scope.constants]) or DIE.fullmatch(name)
    ):
        return scope.unknown(word)
    elif word.form == "call" and name in _USUAL_NAMES:
        return misplaced(scope, word)
    elif meant := closest(name, sorted(LAWS)):
        mend = f'did you mean "{meant}"?'
    else:
        mend = f"the distributions are {listed(sorted(LAWS))}"
    return word.error("name", f'there is no distribution "{word.text}"', mend)


def misplaced(scope: Scope, call: Node) -> BayesworkError:
    """The refusal of a call that is not a function of numbers."""
    name = call.text
    if name in LAWS:
        cause = f"{name}(...) is a distribution, and has no value until something is drawn from it"
        mend = f"write x ~ {name}(...) on a line above, and use x here"
        return call.error("model", cause, mend + _NAMESAKES.get(name, ""))
    if name in QUESTIONS:
        cause = f"{name}(...) is a question, and its answer is not a number to work with"
        return call.error("model", cause, "ask it on a line of its own")
    if name in scope:
        mend = f"write {name} * (...) to multiply, or {name}[1] for a repeat"
    elif name in _USUAL_NAMES:
        mend = "write " + _USUAL_NAMES[name].format(*map(write, call.parts), "...", "...")
        if name == "N" and len(call.parts) == 1:
            mend = f"write n({write(*call.parts)}) for a count"
        elif name == "randint" and len(call.parts) == 2:
            mend = f"write choice({write(Node('range', call.parts))}), which includes both ends"
        elif name == "e" and split_at_bar(call)[1]:
            mend = f"write {write(call._replace(text='E'))}"
    elif meant := closest(name, KNOWN):
        mend = f'did you mean "{meant}"?'
    else:
        mend = f"the questions include P, E, Var and SD, and the functions {', '.join(FUNCTIONS)}"
    return call.error("name", f'there is no function or distribution "{name}"', mend)
