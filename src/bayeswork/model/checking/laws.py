"""Checking the right side of `~`."""

from collections.abc import Iterator, Sequence

from bayeswork.model.checking import calls, families, repeats, spans
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.comparisons import value_of
from bayeswork.model.checking.sorts import branches
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Literal,
    evaluate,
    is_constant,
    kind_of,
    negation,
)
from bayeswork.model.laws import Branch, Certain, Law, Listed, Ranged, Rows, Within
from bayeswork.model.spelling import spell, spell_value, write_all
from bayeswork.model.syntax import Node, refuse_comma_number
from bayeswork.model.values import Kind, Value

_ONE = Literal(1)
# These stand for all that a named distribution can give.
_ANY_TRUTH = Node("truth", (), "true")
_ANY_NUMBER = Node("number", (), "2")


def is_law(node: Node) -> bool:
    """Whether the node is, or has a branch that is, a distribution."""
    return any(
        part.form in ("rows", "within", "replacement")
        or (part.form == "call" and part.text in calls.LAWS)
        or (part.form == "set" and any(item.form == "pair" for item in part.parts))
        for part in branches(node)
    )


def outcomes(checker: Checker, node: Node) -> Iterator[Node]:
    """Every value written in a law, from which its kind and its labels follow."""
    for part in branches(node):
        match part.form, part.text, part.parts:
            case "rows", _, (_, *rows):
                for row in rows:
                    yield from outcomes(checker, row.parts[1])
            case "within" | "replacement", _, (inner, *_):
                yield from outcomes(checker, inner)
            case "call", "choice", _:
                for item in _choices(checker, part):
                    yield from branches(item)
            case "call", "weights", (Node("for"),):
                yield _ANY_NUMBER
            case ("set", _, _) | ("call", "urn" | "weights", _):
                yield from (_key(key) for key, _ in pairs(part))
            case "call", name, _ if name in calls.LAWS:
                yield _ANY_TRUTH if name == "bernoulli" else _ANY_NUMBER
            case _:
                yield part


def labels_in(checker: Checker, written: Sequence[Node]) -> tuple[str, ...]:
    """The labels of a law of labels, given its outcomes."""
    found: dict[str, None] = {}
    for node in written:
        if node.form == "label":
            found[node.text] = None
        elif node is not _ANY_TRUTH and node is not _ANY_NUMBER:
            for item in spans.spread(checker, (node,)):
                found |= dict.fromkeys(checker.scope.labels_of(checker.value(item, "label")))
    return tuple(found)


def law(checker: Checker, node: Node, kind: Kind) -> Law:
    """A law whose values are all of `kind`."""
    match node.form, node.text:
        case "if", _ if is_law(node):
            return checker.chained(node, lambda branch: law(checker, branch, kind), Branch)
        case "rows", _:
            return _rows(checker, node, kind)
        case "replacement", _:
            return law(checker, node.parts[0], kind)
        case "within", _:
            return _within(checker, node, kind)
        case "call", "choice":
            return _choice(checker, node, kind)
        case "call", "weights" if [part.form for part in node.parts] == ["for"]:
            return _generated(checker, node, kind)
        case ("set", _) | ("call", "urn" | "weights"):
            return _listed(checker, node, kind)
        case "call", name if name in calls.LAWS:
            return families.named(checker, node, kind)
    return Certain(checker.value(node, kind))


def _unwrapped(node: Node) -> tuple[Node, ...]:
    """The items of a call, which may have brackets of their own: `choice([a, b])`."""
    match node.form, node.parts:
        case "call", (Node("set" | "list", items),):
            return items
    return node.parts


def _choices(checker: Checker, call: Node) -> list[Node]:
    items = _unwrapped(call)
    if not items:
        raise calls.wrong_count(call, "a, b, c", 0)
    if any(item.form == "pair" for item in items):
        mend = f"write weights({write_all(items)})"
        raise call.error("syntax", "the values of a choice are equally likely", mend)
    return (
        list(items)
        if items[0].form == "range" and not items[1:]
        else [*spans.spread(checker, items)]
    )


def _choice(checker: Checker, call: Node, kind: Kind) -> Law:
    items = _choices(checker, call)
    if items[0].form == "range" and kind == "number":
        return _ranged(checker, call, items[0])
    values = [checker.value(item, kind) for item in spans.spread(checker, tuple(items))]
    return Listed("choice", tuple((value, _ONE) for value in values), call.place)


def _ranged(
    checker: Checker, call: Node, span: Node, index: str = "", weight: Expr | None = None
) -> Law:
    first, last, step = (*map(checker.number, span.parts), _ONE)[:3]
    return Ranged(first, last, step, index, weight, call.place)


def _generated(checker: Checker, call: Node, kind: Kind) -> Law:
    """`weights(1/k for k in 1..9)`."""
    families.need_numbers(call, kind)
    term, running = call.parts[0].parts
    index, span = repeats.named_index(checker, running)
    return _ranged(checker, call, span, index, checker.inside(index=index).number(term))


def pairs(node: Node) -> list[tuple[Node, Node]]:
    """The keys and weights of `{a: 1, b: 2}`, `urn(...)` or `weights(...)`."""
    found = [families.as_pair(item) for item in _unwrapped(node)]
    whole = [pair for pair in found if pair is not None]
    if whole and len(whole) == len(found):
        if (key := whole[0][0]).form == "and" and key.parts[0].form == "number":
            mend = 'draw the first variable, then write "y ~ given x:" with a row for each value'
            raise key.error("syntax", "a value cannot be a pair", mend)
        return whole
    if whole:
        refuse_comma_number(node)
    mend = f"write it like {node.text}(red: 3, blue: 2)" if node.text else "write {a: 0.3, b: 0.7}"
    if found and not whole:
        values = write_all(_unwrapped(node)[:9]) + ", ..." * (len(found) > 9)
        mend += f", or choice({values}) if they are equally likely"
    raise node.error("syntax", "each value here needs a colon and a number after it", mend)


def _key(node: Node) -> Node:
    return Node("label", *node[1:]) if node.form == "name" else node


def _listed(checker: Checker, node: Node, kind: Kind) -> Law:
    entries: list[tuple[Expr, Expr | None]] = []
    seen: set[Value | Expr] = set()
    written = pairs(node)
    for key, weight in written:
        value = checker.value(_key(key), kind)
        known = evaluate(value) if isinstance(value, Literal) or is_constant(value) else value
        if known in seen:
            cause = f"{spell(value)} is listed twice"
            raise key.error("model", cause, "list it once, or correct one of them")
        seen.add(known)
        if not weight.is_word("rest") or checker.knows("rest"):
            entries.append((value, checker.number(weight)))
        elif node.form == "set" and len(entries) == len(written) - 1:
            entries.append((value, None))
        else:
            mend = "write it like {a: 0.3, b: rest}"
            raise weight.error("model", '"rest" can only be the last share in curly brackets', mend)
    if node.form == "set":
        return Listed("shares", tuple(entries), node.place)
    return Listed("urn" if node.text == "urn" else "weights", tuple(entries), node.place)


def _within(checker: Checker, node: Node, kind: Kind) -> Law:
    inner, span = node.parts
    if kind != "number" or not is_law(inner):
        mend = "write it like poisson(4) within 1..20"
        raise node.error("model", '"within" cuts a distribution of numbers', mend)
    return Within(law(checker, inner, kind), *spans.interval(checker, span), node.place)


def _rows(checker: Checker, node: Node, kind: Kind) -> Law:
    head, *rows = node.parts
    subjects = tuple(map(checker.expr, head.parts))
    found: dict[tuple[Value, ...] | None, Law] = {}
    for row in rows:
        keys, right = row.parts
        case = _case(checker, keys, subjects) if keys.parts else None
        if case in found:
            said = "else" if case is None else ", ".join(map(spell_value, case))
            raise keys.error("model", f"there are two rows for {said}", "keep one, or correct it")
        found[case] = law(checker, right, kind)
    cases = tuple((case, right) for case, right in found.items() if case is not None)
    return Rows(subjects, cases, found.get(None), node.place)


def _case(checker: Checker, keys: Node, subjects: tuple[Expr, ...]) -> tuple[Value, ...]:
    first = keys.parts[0]
    if first.is_word("otherwise", "default", "_") and first.text not in checker.scope.owners:
        raise first.error("syntax", f'"{first.text}" is not a case', 'write "else:" for the rest')
    if len(keys.parts) != len(subjects):
        refuse_comma_number(keys)
        mend = f"give one value for each of: {', '.join(map(spell, subjects))}"
        raise keys.error("syntax", "this row's case has the wrong number of values", mend)
    return tuple(_row_value(checker, *pair) for pair in zip(keys.parts, subjects, strict=True))


def _row_value(checker: Checker, key: Node, subject: Expr) -> Value:
    """A row may also be headed by its case as an event: `jar = Jar1`, `ill`, `not ill`."""
    if key.form in ("range", "set", "or"):
        mend = 'give each value a row, cover the rest with "else:", or use "if" in place of rows'
        raise key.error("syntax", "a row is for one value", mend)
    is_event = (
        kind_of(subject) == "truth" and checker.as_column(key).text in checker.scope.variables
    )
    if is_event or key.form in ("not", "comparison"):
        match checker.expr(key):
            case event if kind_of(subject) == "truth" and event in (subject, negation(subject)):
                return event == subject
            case Apply("=", (left, _)) if left == subject:
                key = key.parts[-1]
    return value_of(checker, key, subject)
