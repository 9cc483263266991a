"""Checking facts, and finding the events that they declare by mentioning them."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayeswork.model.bases import Exclusion, Fact, Facts, Independence, Relation
from bayeswork.model.checking import calls, measures, sorts, spans, unknowns
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import TRUTH_WORDS, Scope
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Measure,
    Ref,
    conjuncts,
    evaluate,
    is_constant,
    names_in,
    number,
    rewrite,
)
from bayeswork.model.laws import Certain, FromBase, parents_of
from bayeswork.model.problem import Variable
from bayeswork.model.spelling import spell, write
from bayeswork.model.syntax import Node, Statement, denied

_HOLD_EVENTS = frozenset({"P", "n", "odds", "independent", "exclusive"})
_OVERLINES = dict.fromkeys(map(ord, "\u0304\u0305"))


def asks(node: Node) -> bool:
    """Whether a question with a number for its answer stands anywhere in the node."""
    return any(part.form == "call" and part.text in calls.MEASURES for part in node.walk())


def is_fact(statement: Statement) -> bool:
    if statement.keyword == "":
        return statement.parts[0].form in sorts.EVENT_FORMS and asks(statement.parts[0])
    return statement.keyword == "assume"


def declare(checker: Checker, statement: Statement) -> None:
    """`machine in {M1, M2, M3}`."""
    name, listed = statement.parts
    nodes = spans.members(checker, listed)
    if not nodes:
        raise listed.error("model", f"{name.text} has no values", "list them in the brackets")
    kind = sorts.common_kind(checker, nodes)
    values = {}
    for node in nodes:
        expr = checker.value(node, kind)
        if not is_constant(expr):
            raise node.error("model", f"{write(node)} is not a plain value", "put it in quotes")
        if (value := evaluate(expr)) in values:
            raise node.error("model", f"{write(node)} is listed twice", "list it once")
        values[value] = node
    checker.scope.add(Variable(name.text, kind, FromBase(), tuple(values), place=name.place))


def _mentions(node: Node) -> Iterator[Node]:
    """The names that stand where an event does."""
    if node.form == "name":
        yield node
    elif sorts.is_complement(node) or (
        node.form == "comparison" and node.parts[-1].form == "truth"
    ):
        yield from _mentions(node.parts[0])
    elif node.form in ("and", "or", "not", "given", "each", "sum", "product"):
        for part in node.parts:
            yield from _mentions(part)


def add_events(scope: Scope, statements: Sequence[Statement]) -> None:
    """Declare each name that a fact uses as an event, and that nothing else explains."""
    declared = (s.parts[1] for s in statements if s.keyword == "in")
    explained = {node.text for listed in declared for node in listed.walk() if node.form != "set"}
    explained |= {"all", *TRUTH_WORDS, *scope.places}
    events: dict[str, Node] = {}
    for statement in filter(is_fact, statements):
        for call in statement.parts[0].walk():
            if call.form == "call" and call.text in _HOLD_EVENTS:
                for node in (name for part in call.parts for name in _mentions(part)):
                    event = denied(node) or node
                    if explained.isdisjoint((node.text, event.text)):
                        events.setdefault(event.text, event)
    for word in _words_for_everyone(statements) if events else ():
        events.pop(word, None)
    _refuse_chosen(events, statements)
    _refuse_twins(events, explained - TRUTH_WORDS.keys() - {"all", *scope.places})
    for name, node in events.items():
        scope.add(Variable(name, "truth", FromBase(), (True, False), place=node.place))


def _words_for_everyone(statements: Sequence[Statement]) -> set[str]:
    """The `total` of `n(total) = 40`, unless it is ever used otherwise or `n(all)` is too."""
    nodes = [node for statement in statements for part in statement.parts for node in part.walk()]
    uses = Counter(node.text for node in nodes if node.is_word(*measures.EVERYONE))
    counts = (node for node in nodes if (node.form, node.text, len(node.parts)) == ("call", "n", 1))
    counted = Counter(call.parts[0].text for call in counts if call.parts[0].is_word(*uses))
    return set(uses) if uses == counted and len(uses) == 1 else set()


def _refuse_chosen(events: dict[str, Node], statements: Sequence[Statement]) -> None:
    """Refuse `P(Jar1) = 0.3` beside `jar ~ choice(Jar1, Jar2)`, where Jar1 is no new event."""
    for statement in statements if events else ():
        for call in statement.parts[-1].walk():
            for node in call.parts if (call.form, call.text) == ("call", "choice") else ():
                if node.form == "name" and node.text in events:
                    owner = statement.parts[0].text
                    raise about_more_than_facts(owner, None).at(events[node.text].place)


def _refuse_twins(events: dict[str, Node], labels: set[str]) -> None:
    folded = {label.casefold(): label for label in sorted(labels)}
    for name, node in events.items():
        if (twin := folded.setdefault(name.casefold(), name)) != name:
            cause = f'"{name}" and "{twin}" differ only in letter case, and would be two events'
            raise node.error("name", cause, "spell them alike, or give them different names")
        bare = unicodedata.normalize("NFD", name).translate(_OVERLINES)
        if bare != name and bare in events:
            raise node.error("name", f'"{name}" would be a new event', f'write "not {bare}"')


def checked_facts(checker: Checker, statements: Sequence[Statement]) -> Facts:
    _refuse_story_labels(checker.scope)
    # `n(...)` can stand only where there are facts.
    checker.scope.base = Facts(())
    found: list[Fact] = []
    letters: dict[str, Node] = {}
    for statement in statements:
        try:
            inner = checker
            for name, node in unknowns.letters_in(checker, statement.parts[0]).items():
                letters.setdefault(name, node)
                inner = inner.inside(index=name)
            found.extend(_facts(inner, statement))
        except BayesworkError as error:
            raise error.at(statement.place) from None
    return Facts(tuple(unknowns.with_letters_named(checker.scope, found, letters)))


def about_more_than_facts(name: str, statement: Statement | None) -> BayesworkError:
    cause = f"a fact cannot be about {name}, whose probabilities are fixed already"
    claim = statement.text if statement and not statement.keyword else ""
    mend = f'to test the claim, write "check {claim or "P(...) = ..."}"'
    if statement and statement.keyword == "assume":
        mend = "in a story, draws are independent unless one uses another, so this line can go"
        mend += '; or leave out "assume" to ask whether it holds'
    else:
        mend += f'; to add to the story, write "x ~ given {name}:" and for each case a row'
        mend += ' such as "a: bernoulli(1%)"'
    return BayesworkError("model", cause, statement.place if statement else None, mend)


def _refuse_story_labels(scope: Scope) -> None:
    """Refuse `P(Jar1) = 0.3` where Jar1 is a label in the story, and so no new event."""
    for event in scope.variables.values():
        if event.kind != "truth" or event.law != FromBase():
            continue
        for owner in (scope.variables[name] for name in scope.owners.get(event.name, ())):
            if event.name not in parents_of(owner.law):
                raise about_more_than_facts(owner.name, None).at(event.place)


def _facts(checker: Checker, statement: Statement) -> Iterator[Fact]:
    (node,) = statement.parts
    text = statement.text or f"{statement.keyword} {write(node)}".strip()
    if statement.keyword == "assume":
        for call in node.parts if node.form == "and" else (node,):
            yield replace(_assumed(checker, statement, call), text=text, place=statement.place)
        return
    links = [link for claim in conjuncts(checker.event(node)) for link in _links(node, claim)]
    for link in links:
        if loose := names_in(link):
            mend = f"write P({loose[0]}), or P({loose[0]} = ...)"
            raise node.error("model", f"{loose[0]} stands outside any P(...) in this fact", mend)
        _refuse_above_one(node, link)
        left, right = _of_facts(checker.scope, statement, link.operands)
        wording = text if len(links) == 1 else spell(link)
        yield Relation(link.operator, left, right, wording, statement.place)


def _refuse_above_one(fact: Node, link: Apply) -> None:
    match link:
        case Apply("=", (Measure("P"), stated)) if is_constant(stated) and number(stated) > 1:
            said = spell(stated)
            mend = f"write {said}% for a percentage, or n(...) = {said} for a count"
            raise fact.error("contradiction", f"a probability is at most 1, not {said}", mend)


def _links(node: Node, claim: Expr) -> list[Apply]:
    match claim:
        case Apply("between", (measured, low, high)):
            return [Apply(">=", (measured, low)), Apply("<=", (measured, high))]
        case Apply("=" | "<" | "<=" | ">" | ">="):
            return [claim]
    mend = 'state it with =, <, <=, > or >=, or put "check" before it to test it'
    raise node.error("unsupported", "a fact must be an equation or a bound", mend)


def _assumed(checker: Checker, statement: Statement, call: Node) -> Independence | Exclusion:
    if call.form != "call" or call.text not in ("independent", "exclusive"):
        mend = 'write "assume independent(A, B)"; a fact such as P(A) = 0.3 needs no "assume"'
        raise call.error("syntax", "only independent(...) and exclusive(...) can be assumed", mend)
    nodes, given = calls.split_at_bar(call)
    if len(nodes) < 2:
        raise calls.wrong_count(call, "A, B", len(nodes))
    scope = checker.scope
    if call.text == "exclusive":
        if given:
            mend = "write it as a fact, such as P(A and B | C) = 0"
            raise given[0].error("unsupported", "exclusive(...) takes no condition", mend)
        return Exclusion(_of_facts(scope, statement, [checker.event(node) for node in nodes]))
    evidence, each = measures.conditions(checker, call)
    subjects = measures.subjects(checker, call, nodes)
    events, conditions, cases = (
        _of_facts(scope, statement, part) for part in (subjects, evidence.given, each)
    )
    return Independence(events, conditions, cases)


def _of_facts(scope: Scope, statement: Statement, exprs: Sequence[Expr]) -> tuple[Expr, ...]:
    """The expressions in the facts' own variables: `both = A and B` is written out."""

    def written_out(part: Expr) -> Expr | None:
        if isinstance(part, Measure):
            arguments = _of_facts(scope, statement, part.arguments)
            given = _of_facts(scope, statement, part.evidence.given)
            return replace(part, arguments=arguments, evidence=Evidence((), given))
        if not isinstance(part, Ref) or (law := scope.variables[part.name].law) == FromBase():
            return None
        if part.index or not isinstance(law, Certain):
            raise about_more_than_facts(part.name, statement)
        if any(scope.variables[name].law != FromBase() for name in names_in(law.value)):
            raise about_more_than_facts(part.name, statement)
        return law.value

    return tuple(rewrite(expr, written_out) for expr in exprs)
