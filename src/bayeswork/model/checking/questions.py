"""Checking questions, claims and figures."""

from collections.abc import Sequence
from typing import get_args

from bayeswork.model.checking import calls, measures, repeats
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import suggestion
from bayeswork.model.expressions import Expr, Ref, is_constant, kind_of, names_in, number
from bayeswork.model.questions import (
    Ask,
    AskBest,
    AskCheck,
    AskDistribution,
    AskIndependent,
    AskMode,
    AskNumber,
    AskRegion,
    AskSensitivity,
    AskStrategy,
    AskUpdates,
    AskWhy,
    FigureName,
    Show,
)
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node, refuse_comma_number

_FIGURES: dict[str, FigureName] = {name: name for name in get_args(FigureName)}


def ask(checker: Checker, node: Node) -> Ask:
    if node.form == "call" and node.text in calls.QUESTIONS:
        return _named_question(checker, node)
    if node.form == "call" and node.text == "P" and (table := _distribution(checker, node)):
        return table
    if (node.form, node.text) == ("call", "mean") and not repeats.has_several(checker, node):
        node = node._replace(text="E")
    expr = _closed(checker, node)
    if kind_of(expr) == "truth":
        return AskCheck(expr)
    return AskNumber(checker.number(node) if kind_of(expr) == "label" else expr)


def claim(checker: Checker, node: Node) -> Ask:
    """What follows `check`."""
    if node.form == "call" and node.text == "independent":
        return ask(checker, node)
    return AskCheck(condition(checker, node))


def condition(checker: Checker, node: Node) -> Expr:
    """A comparison of constants and questions."""
    expr = _closed(checker, node)
    if kind_of(expr) != "truth":
        mend = f"compare it with something, as in {write(node)} = 0.5"
        raise node.error("model", f"{write(node)} is not true or false", mend)
    return expr


def _closed(checker: Checker, node: Node) -> Expr:
    """An expression whose every variable is inside a question."""
    expr = checker.expr(node)
    if names_in(expr):
        said = write(node)
        others = {"truth": f', or write "observe {said}"', "number": f" or E({said})", "label": ""}
        cause = f"{said} depends on chance, and has no one value"
        raise node.error("model", cause, f"ask P({said}){others[kind_of(expr)]}")
    return expr


def _distribution(checker: Checker, call: Node) -> AskDistribution | None:
    """`P(...)` as a table, unless it is the probability of one event."""
    nodes, given = calls.split_at_bar(call)
    if measures.means_everyone(checker, call, nodes):
        return None
    subjects = measures.subjects(checker, call, nodes)
    whole = any(repeats.is_whole(checker, node) for node in nodes)
    if not whole and all(checker.as_event(subject) for subject in subjects):
        if not any(node.form == "each" for node in given):
            return None
        subjects = (measures.event(checker, call, nodes),)
    return AskDistribution(subjects, *measures.conditions(checker, call))


def _named_question(checker: Checker, call: Node) -> Ask:
    nodes, given = calls.split_at_bar(call)
    if call.text == "independent":
        subjects = measures.subjects(checker, call, nodes)
        if len(subjects) < 2:
            raise calls.wrong_count(call, "A, B", len(nodes))
        return AskIndependent(subjects, *measures.conditions(checker, call))
    evidence = measures.evidence(checker, call, given)
    match call.text:
        case "interval":
            node, mass = calls.arguments(call, ("x", "90%"), nodes)
            return AskRegion(
                "interval", checker.number(node), measures.level(checker, mass), evidence
            )
        case "credible":
            node, mass = calls.arguments(call, ("x", "90%"), nodes)
            subject = measures.subject(checker, node)
            return AskRegion("credible", subject, measures.level(checker, mass), evidence)
        case "mode":
            return AskMode(measures.subjects(checker, call, nodes) if nodes else (), evidence)
        case "updates":
            (node,) = calls.arguments(call, ("x",), nodes)
            return AskUpdates(measures.subject(checker, node), evidence)
        case "best":
            (name,) = calls.arguments(call, ("decision",), nodes)
            return AskBest(measures.decision(checker, name).name, evidence)
        case "strategy":
            tests = _tests(checker, call, nodes[1:])
            return AskStrategy(measures.decision(checker, nodes[0]).name, tests, evidence)
        case "why":
            return AskWhy(measures.event(checker, call, nodes), evidence)
    return _sensitivity(checker.asking(evidence), call, nodes)


def _tests(checker: Checker, call: Node, nodes: Sequence[Node]) -> tuple[tuple[Expr, Expr], ...]:
    if not nodes or any(node.form != "pair" for node in nodes):
        refuse_comma_number(call)
        mend = "write it like strategy(action, scan: 20, biopsy: 300)"
        raise call.error("syntax", "a strategy needs a decision, then tests with their costs", mend)
    costs: dict[Expr, Expr] = {}
    for finding, cost in (node.parts for node in nodes):
        if (test := measures.subject(checker, finding)) in costs:
            raise finding.error("model", f"{write(finding)} is listed twice", "list it once")
        costs[test] = checker.number(cost)
        if names_in(costs[test]) or (is_constant(costs[test]) and number(costs[test]) < 0):
            mend = "write a fixed amount, 0 or more"
            raise cost.error("model", f"{write(cost)} cannot be a cost", mend)
    return tuple(costs.items())


def _sensitivity(checker: Checker, call: Node, nodes: Sequence[Node]) -> AskSensitivity:
    if len(nodes) not in (1, 2):
        raise calls.wrong_count(call, "P(...), constant", len(nodes))
    asked = ask(checker, nodes[0])
    if not isinstance(asked, AskNumber | AskBest):
        cause = f"{write(nodes[0])} is neither one number nor a best option"
        raise nodes[0].error("model", cause, "ask it of P(event), E(x), best(decision) or the like")
    return AskSensitivity(asked, named_constant(checker, nodes[1]) if nodes[1:] else None, call)


def named_constant(checker: Checker, node: Node) -> str:
    """The name of a number that can be changed."""
    constants = checker.scope.constants
    found = constants.get(node.text) if node.form == "name" else None
    if found and is_constant(found) and kind_of(found) == "number":
        return found.name
    mend = 'give the number a name above, as in "prevalence = 2%", and use that'
    if constants and not found and node.text not in checker.scope.places:
        mend = suggestion(node.text, constants, "constants")
    raise node.error("name", f"{write(node)} is not a named constant", mend)


def figure(checker: Checker, call: Node) -> Show:
    if call.form not in ("call", "name") or call.text not in _FIGURES:
        mend = suggestion(call.text, _FIGURES, "figures")
        if call.form == "call" and call.text == "P":
            mend = f"write show bars({write(call)}), or the question alone"
        raise call.error("name", f'there is no figure "{call.text or write(call)}"', mend)
    nodes, _ = calls.split_at_bar(call)
    evidence, each = measures.conditions(checker, call)
    asked = None
    if nodes and _is_question(checker, nodes[-1]):
        nodes, asked = nodes[:-1], ask(checker.asking(evidence), nodes[-1])
    subjects = tuple(subject for node in nodes for subject in _shown(checker, call, node))
    return Show(_FIGURES[call.text], subjects, evidence, each, asked)


def _is_question(checker: Checker, node: Node) -> bool:
    if node.form == "name":
        return node.text in checker.scope.answers
    return node.form == "call" and (node.text in calls.QUESTIONS or node.text in calls.MEASURES)


def _shown(checker: Checker, call: Node, node: Node) -> tuple[Expr, ...]:
    if node.form == "name" and repeats.is_whole(checker, node):
        return (Ref(node.text, checker.scope.variables[node.text].kind, None, node.place),)
    subjects = measures.subjects(checker, call, (node,))
    if call.text in ("venn", "icons"):
        return tuple(checker.as_event(subject) or subject for subject in subjects)
    return subjects
