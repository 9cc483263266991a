"""What follows `~` and is valid, but was more likely meant in another way."""

from collections.abc import Iterator, Sequence
from itertools import islice

from bayeswork.model.checking import calls, laws
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import is_chance
from bayeswork.model.checking.sorts import branches
from bayeswork.model.expressions import Ref, is_constant
from bayeswork.model.laws import Certain
from bayeswork.model.problem import Variable
from bayeswork.model.spelling import write, write_all
from bayeswork.model.syntax import Node

_ENOUGH_OUTCOMES = 10
_LONGEST_WORD = 30


def refuse_unknown(checker: Checker, targets: Sequence[Node], law: Node) -> None:
    """Refuse a word that stands where a distribution should, and is none."""
    for case in _cases(law):
        word = case.parts[0] if case.form == "within" else case
        is_call = word.form == "call" and word.text not in calls.KNOWN
        is_name = word is law and word.form == "name" and checker.as_column(word) == word
        if (is_call or is_name) and not checker.is_taken(word.text):
            raise calls.no_law(checker.scope, word, targets)


def look_over(checker: Checker, variable: Variable, targets: Sequence[Node], law: Node) -> None:
    """Refuse a likely slip, or warn of it where the language gives the text a meaning."""
    _refuse_no_draw(checker, variable, targets, law)
    if all(map(_is_lone_choice, _cases(law))):
        lone = next(_cases(law))
        checker.scope.warn(lone, f"{write(lone)} has one value; a die is written choice(1..6)")
    if variable.kind == "label":
        _warn_of_twins(checker, list(map(str, variable.values)), law)


def _refuse_no_draw(
    checker: Checker, variable: Variable, targets: Sequence[Node], law: Node
) -> None:
    name = write_all(targets)
    first, *others = islice(laws.outcomes(checker, law), _ENOUGH_OUTCOMES)
    said, value = write(first), variable.law.value if isinstance(variable.law, Certain) else None
    if _is_exp(first) and (not others or all(map(_could_be_exponential, (first, *others)))):
        rate = write_all(first.parts)
        mend = f"write exponential({rate}) if {rate} is the rate, or {name} = ... for a power of e"
    elif (
        value
        and is_constant(value)
        and not others
        and any(map(_could_be_exponential, first.walk()))
    ):
        mend = f"choose among exponential(...) with an if, or write {name} = ... for powers of e"
    elif value and not others and is_chance(value):
        mend = f"write {name} ~ bernoulli({said}) for an event with that chance, or {name} = {said}"
    elif isinstance(value, Ref) and first.form == "name":
        mend = f"write its distribution again for a new draw, or {name} = {said} for the same one"
    else:
        return
    raise first.error("model", f"{said} is one value, and not a distribution", mend)


def _is_exp(node: Node) -> bool:
    return (node.form, node.text) == ("call", "exp")


def _could_be_exponential(node: Node) -> bool:
    return _is_exp(node) and not write_all(node.parts).startswith("-")


def _cases(law: Node) -> Iterator[Node]:
    """The law of each row or branch."""
    for part in branches(law):
        if part.form == "rows":
            for row in part.parts[1:]:
                yield from _cases(row.parts[1])
        elif part.form == "replacement":
            yield from _cases(part.parts[0])
        else:
            yield part


def _is_lone_choice(law: Node) -> bool:
    return law.text == "choice" and [part.form for part in law.parts] in (["number"], ["sum"])


def _warn_of_twins(checker: Checker, labels: Sequence[str], law: Node) -> None:
    """Point out a label that is spelt nearly like another, and never listed beside it."""
    twins = list(islice(_twins(labels), _ENOUGH_OUTCOMES))
    if not twins:
        return
    cases = [{node.text: node for node in laws.outcomes(checker, case)} for case in _cases(law)]
    for one, other in twins:
        places = [case[other] for case in cases if other in case]
        if places and not any(one in case and other in case for case in cases):
            warning = f'"{other}" and "{one}" are two labels; if one was meant, spell them alike'
            checker.scope.warn(places[0], warning)


def _twins(labels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs of words that one slip of the finger turns into each other.

    >>> list(_twins(["red", "green", "rde", "Green", "cat", "car", "Jar1", "Jar2"]))
    [('red', 'rde'), ('green', 'Green')]
    """
    seen: dict[str, str] = {}
    for label in labels:
        word = label.lower()
        if not (word.isalpha() and 3 <= len(word) <= _LONGEST_WORD):
            continue
        # Three-letter words are too often a letter apart, so only their order may differ.
        shorter = [word[:at] + word[at + 1 :] for at in range(len(word))] if word[3:] else []
        keys = [word, *shorter] if shorter else [word, " ".join(sorted(word))]
        if twin := next((seen[key] for key in keys if key in seen), None):
            yield twin, label
        seen |= dict.fromkeys(keys, label)
