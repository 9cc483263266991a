"""Checking the questions whose answer is a number, and the parts that all questions share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bayeswork.model.bases import Cases, Facts
from bayeswork.model.checking import calls, repeats
from bayeswork.model.checking.arithmetic import refuse_sum_of_events
from bayeswork.model.checking.scope import CHANCES_MEND, suggestion
from bayeswork.model.expressions import (
    TRUE,
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    conjuncts,
    is_constant,
    kind_of,
    names_in,
    number,
)
from bayeswork.model.laws import is_continuous, is_derived
from bayeswork.model.problem import Decision, ancestry
from bayeswork.model.spelling import spell, write, write_all
from bayeswork.model.syntax import Node

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker

EVERYONE = ("all", "All", "total", "Total", "everyone", "Ω", "ξ")
_TABLED = ("P", "independent", "bars", "table")


def measure(checker: "Checker", call: Node) -> Measure:
    if call.text == "median":
        repeats.refuse_median(checker, call)
    if checker.evidence is None:
        cause = f"{call.text}(...) is a question, and the story cannot depend on an answer"
        raise call.error("model", cause, "put in the number, or the variable that it is about")
    for node in call.walk() if checker.indices else ():
        if node.is_word(*checker.indices):
            cause = f"a question cannot use the running index {node.text}"
            raise node.error(
                "unsupported", cause, "write out the terms, or put the sum inside E(...)"
            )
    checker = checker.asking(checker.evidence)
    arguments, given = calls.split_at_bar(call)
    checked = _arguments(checker, call, arguments)
    return Measure(calls.MEASURES[call.text], checked, evidence(checker, call, given), call.place)


def _arguments(checker: "Checker", call: Node, nodes: Sequence[Node]) -> tuple[Expr, ...]:
    match call.text:
        case "P" | "n" | "odds":
            return (event(checker, call, nodes),)
        case "quantile":
            subject, share = calls.arguments(call, ("x", "5%"), nodes)
            return checker.number(subject), level(checker, share)
        case "f":
            return _point(checker, call, nodes)
        case "utility" | "loss":
            return _option(checker, call, nodes)
        case "value":
            findings, name = calls.arguments(call, ("finding", "decision"), nodes)
            chosen = Literal(decision(checker, name).name)
            several = findings.parts if findings.form in ("set", "list") else (findings,)
            return chosen, *subjects(checker, call, several)
    return (checker.number(*calls.arguments(call, ("x",), nodes)),)


def event(checker: "Checker", call: Node, nodes: Sequence[Node]) -> Expr:
    if call.text == "n" and not isinstance(checker.scope.base, Facts | Cases):
        cause = "n(...) counts the cases of a table or of facts, and this problem has none"
        raise call.error("model", cause, "ask P(...), or use count(...) over repeats")
    if not nodes:
        raise calls.wrong_count(call, "event", 0)
    if means_everyone(checker, call, nodes):
        return TRUE
    return checker.event(
        nodes[0] if len(nodes) == 1 else call._replace(form="and", parts=(*nodes,))
    )


def means_everyone(checker: "Checker", call: Node, nodes: Sequence[Node]) -> bool:
    """Whether the argument is that of `n(all)`, for which a count has other words too."""
    if len(nodes) != 1 or not nodes[0].is_word(*EVERYONE) or checker.knows(word := nodes[0].text):
        return False
    return word == "all" or (call.text == "n" and word not in checker.scope.owners)


def evidence(checker: "Checker", call: Node, given: Sequence[Node]) -> Evidence:
    """What is known where the question stands, and what follows its bar."""
    assert checker.evidence is not None
    events: list[Expr] = []
    for node in given:
        _refuse_variable(checker, call, node)
        events.append(checker.event(node, events[-1] if events else None))
    return checker.evidence.and_given(*events) if events else checker.evidence


def _refuse_variable(checker: "Checker", call: Node, node: Node) -> None:
    if node.form == "each":
        name = write(node.parts[0])
        cause = f'"each" makes a table, which {call.text}(...) cannot be here'
        raise node.error("syntax", cause, f"ask for one value at a time, as in {name} = ...")
    variable = checker.scope.variables.get(node.text) if node.form == "name" else None
    if variable and not variable.repeat and checker.as_event(checker.expr(node)) is None:
        name = write(node)
        mend = f"give it a value, as in {name} = ..."
        listed = (node, *call.parts) if call.text == "P" else (node,)
        has_no_list = any(_is_continuous(checker, part.text) for part in listed)
        if call.text in _TABLED and not has_no_list:
            mend += f', or write "each {name}" for a table'
        if checker.scope.holds_chances(checker.expr(node)):
            mend = CHANCES_MEND
        raise node.error("model", f"{name} is a variable, not an event", mend)


def _is_continuous(checker: "Checker", name: str) -> bool:
    """Whether the name is of a variable that is continuous, or a number worked out from one."""
    variables = checker.scope.variables
    if name not in variables or variables[name].kind != "number":
        return False
    sources = ancestry(variables, [name]) if is_derived(variables[name].law) else [name]
    return any(is_continuous(variables[source].law) for source in sources)


def conditions(checker: "Checker", call: Node) -> tuple[Evidence, tuple[Expr, ...]]:
    """The evidence of a call, and the expressions marked `each` among it."""
    _, given = calls.split_at_bar(call)
    each = [node.parts[0] for node in given if node.form == "each"]
    known = evidence(checker, call, [node for node in given if node.form != "each"])
    return known, subjects(checker, call, each) if each else ()


def subjects(checker: "Checker", call: Node, nodes: Sequence[Node]) -> tuple[Expr, ...]:
    """Variables, expressions or events to ask about. All of x stands for each of its repeats."""
    if not nodes:
        raise calls.wrong_count(call, "x", 0)
    found: list[Expr] = []
    for node in nodes:
        if repeats.is_whole(checker, node):
            found.extend(repeats.each_of(checker, node))
        else:
            found.append(subject(checker, node, found[-1] if found else None))
    return tuple(found)


def subject(checker: "Checker", node: Node, beside: Expr | None = None) -> Expr:
    if node.form == "label":
        return checker.event(node)
    expr = checker.expr(node)
    if kind_of(expr) != "truth" and is_constant(expr):
        raise checker.not_an_event(node, expr, beside)
    refuse_sum_of_events(checker, node, expr)
    match expr:
        case Apply("neg" | "factorial" | "^" as sign, events) if {*map(kind_of, events)} == {
            "truth"
        }:
            meant = " and ".join(map(spell, events)) if sign == "^" else f"not {spell(*events)}"
            raise node.error("model", "this is arithmetic, and makes no event", f"write {meant}")
    return expr


def level(checker: "Checker", node: Node) -> Expr:
    """A share of the probability, such as the 90% of an interval."""
    share = checker.number(node)
    if names_in(share) or (is_constant(share) and not 0 <= number(share) <= 1):
        mend = "write a share between 0 and 1, such as 0.9 or 90%"
        raise node.error("model", f"{write(node)} is not a probability", mend)
    return share


def _point(checker: "Checker", call: Node, nodes: Sequence[Node]) -> tuple[Expr, ...]:
    """The equations of `f(x = 0.3, y = 1)`."""
    equations = conjuncts(*(checker.expr(node) for node in nodes))
    if not equations or not all(map(_is_reading, equations)):
        cause = f"f({write_all(nodes)}) does not say at which number to take the density"
        raise call.error("model", cause, "write it like f(x = 0.3), or f(x = 0.3, y = 1)")
    return equations


def _is_reading(equation: Expr) -> bool:
    match equation:
        case Apply("=", (measured, at)):
            return kind_of(measured) == "number" and bool(names_in(measured)) and not names_in(at)
    return False


def decision(checker: "Checker", node: Node) -> Decision:
    decisions = checker.scope.decisions
    if node.form != "name" or node.text not in decisions:
        mend = suggestion(node.text, decisions, "decisions")
        if not decisions:
            mend = 'state one with "decide action by utility:"'
        raise node.error("name", f"{write(node)} is not a decision", mend)
    return decisions[node.text]


def _option(checker: "Checker", call: Node, nodes: Sequence[Node]) -> tuple[Expr, ...]:
    name, option = calls.arguments(call, ("decision", "option"), nodes)
    chosen = decision(checker, name)
    if chosen.by != call.text:
        cause = f"{chosen.name} is decided by {chosen.by}, not by {call.text}"
        raise call.error("model", cause, f"ask {write(call._replace(text=chosen.by))}")
    options, word = dict(chosen.options), option_name(option)
    if word not in options:
        cause = f'{chosen.name} has no option "{word}"'
        raise option.error("name", cause, suggestion(word, options, "options"))
    return Literal(chosen.name), Literal(word)


def option_name(node: Node) -> str:
    return write(node) if node.parts else node.text
