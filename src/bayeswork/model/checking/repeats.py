"""Checking the uses of repeats and lists: one of them, each in turn, or all gathered."""

from typing import TYPE_CHECKING

from bayeswork.model import limits
from bayeswork.model.checking import calls, spans
from bayeswork.model.checking.scope import first_of, several_of
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    GATHERED_BY,
    Aggregate,
    AggregateName,
    Apply,
    Expr,
    Index,
    Item,
    Literal,
    Ref,
    evaluate,
    is_constant,
    position,
    walk,
    with_index,
)
from bayeswork.model.spelling import UNNAMED, spell, write
from bayeswork.model.syntax import Node

if TYPE_CHECKING:
    from bayeswork.model.checking.checker import Checker

# An item carries its whole list, which for a long one would slow every use of it.
_LONGEST_CARRIED = 100
_OF_EVENTS = ("count", "any", "all")
_WITHOUT_REPEATS = {
    "mean": "write E(x) for the mean of a variable",
    "count": "write n(...) to count cases, or A + B to count events",
    "any": "write A or B",
    "all": "write A and B",
    "sum": "write a + b",
}


class Running:
    """An index that runs over repeats. For an aggregate, the first repeats that it meets set it."""

    def __init__(self, index: str, span: tuple[Expr, Expr | None] | None = None) -> None:
        self.index = index
        self.span = span
        self.defines = span is not None
        self.sliced = False


def bounds(checker: "Checker", node: Node) -> tuple[int, int | None]:
    """The first and last index of the repeats or list that `node` names."""
    scope, name = checker.scope, node.text
    if name in scope.lists:
        return 1, len(scope.lists[name].items)
    if name in scope.variables and (repeat := scope.variables[name].repeat):
        return repeat.first, repeat.last
    if name in scope.variables or name in scope.constants or name in checker.indices:
        mend = f"define it with repeats, as in {name}[3] ~ ... or {name}[] ~ ..., or drop the index"
        raise node.error("name", f"{name} is one value, and has no repeats", mend)
    raise scope.unknown(node)


def _at(checker: "Checker", node: Node, index: Expr) -> Expr:
    scope, name = checker.scope, node.text
    if name in scope.lists:
        return Item(name, scope.lists[name].items, index, node.place)
    return Ref(name, scope.variables[name].kind, index, node.place)


def check_index(checker: "Checker", node: Node, at: int) -> None:
    first, last = bounds(checker, node)
    if at < first or (last is not None and at > last):
        mend = f"it is numbered from {first}" + ("" if last is None else f" to {last}")
        shown = at if abs(at) <= limits.REPEATS else "..."
        raise node.error("name", f"there is no {node.text}[{shown}]", mend)
    if at > limits.REPEATS:
        raise too_many(node)


def too_many(node: Node) -> BayesworkError:
    mend = "use fewer, or count them in one variable, as binomial(n, p) does"
    return node.error("limit", f"this is more than {limits.REPEATS:,} repeats", mend)


def _fixed(expr: Expr | None, node: Node) -> int | None:
    """An index as a whole number, if it is a constant."""
    if expr is None or not is_constant(expr):
        return None
    try:
        return position(evaluate(expr), expr)
    except BayesworkError as error:
        raise error.at(node.place) from None


def indexed(checker: "Checker", node: Node) -> Expr:
    """`x[2]`, or a slice such as `x[2..4]`, which is taken element by element."""
    bounds(checker, node)
    if len(node.parts) != 1:
        mend = f"write {node.text}[1], or {node.text}[1..3] for several"
        raise node.error("syntax", "one index is needed in these brackets", mend)
    if node.parts[0].form == "range":
        return element(checker, node)
    index = checker.number(node.parts[0])
    if (at := _fixed(index, node)) is not None:
        check_index(checker, node, at)
        listed = checker.scope.lists.get(node.text)
        if listed and len(listed.items) > _LONGEST_CARRIED:
            return listed.items[at - 1]
    return _at(checker, node, index)


def _span(checker: "Checker", node: Node) -> tuple[Expr, Expr | None]:
    """The ends of a slice, or of all the repeats."""
    first, last = bounds(checker, node)
    if node.form == "name":
        return Literal(first), None if last is None else Literal(last)
    ends = _ends(checker, node.parts[0])
    fixed = [_fixed(end, node) for end in ends]
    for at in fixed:
        if at is not None and not (None in fixed and at == first - 1):
            check_index(checker, node, at)
    if fixed[0] is not None and fixed[1] is not None and fixed[0] > fixed[1]:
        raise node.error("name", "this slice runs backwards", "put its lower end first")
    return ends


def _ends(checker: "Checker", node: Node) -> tuple[Expr, Expr]:
    if node.form != "range" or len(node.parts) != 2:
        raise node.error("syntax", "indices run over a range with no step", "write it like 1..5")
    return checker.number(node.parts[0]), checker.number(node.parts[1])


def element(checker: "Checker", node: Node) -> Expr:
    """The repeat that the running index has reached."""
    running, name = checker.running, node.text
    if running is None:
        raise _which_one(checker, node)
    first, last = _span(checker, node)
    if last is None and running.defines:
        check_index(checker, node, _fixed(running.span and running.span[0], node) or 0)
        return _at(checker, node, Index(running.index))
    if last is None:
        mend = f"say which, as in {name}[1..10]"
        raise node.error("name", f"{name} has no fixed number of repeats", mend)
    running.sliced |= node.form == "index"
    running.span = running.span or (first, last)
    return _at(checker, node, _aligned(node, running.index, running.span, first, last))


def _aligned(
    node: Node, index: str, span: tuple[Expr, Expr | None], first: Expr, last: Expr
) -> Expr:
    """The index into `first..last` that keeps step with the one running over `span`."""
    if span == (first, last):
        return Index(index)
    start, stop, own_start, own_stop = (_fixed(end, node) for end in (*span, first, last))
    if start is not None and stop is not None and own_start is not None and own_stop is not None:
        shift = own_start - start
        if shift == own_stop - stop:
            return Apply("+", (Index(index), Literal(shift))) if shift else Index(index)
    others = "have no end" if span[1] is None else f"run over {spell(span[0])}..{spell(span[1])}"
    cause = f"{write(node)} runs over {spell(first)}..{spell(last)}, but the repeats here {others}"
    mend = "they are taken element by element, so give them one length, or name an index"
    raise node.error("name", cause, mend)


def _which_one(checker: "Checker", node: Node) -> BayesworkError:
    name, said = node.text, write(node)
    variable = checker.scope.variables.get(name)
    if variable is None:
        return node.error("name", f"{said} is a list", f"pick an item, as in {name}[1]")
    one, several = first_of(variable, node), several_of(variable, node)
    event = write(several)
    if checker.comparison and node in checker.comparison.walk():
        event = write(replaced(checker.comparison, node, several))
    elif variable.kind != "truth":
        event += f" = {spell(Literal(variable.values[0]))}" if variable.values else " > 0"
    gathered = f"sum({write(several)})" if variable.kind == "number" else f"count({event})"
    mend = f"pick one, as in {one}, or gather them, as in {gathered}, any({event}) or all({event})"
    return node.error("name", f"{said} is several repeats, and one value is needed here", mend)


def replaced(tree: Node, old: Node, new: Node) -> Node:
    """The tree with `new` wherever it reads as `old` does."""
    if tree[:3] == old[:3]:
        return new
    return tree._replace(parts=tuple(replaced(part, old, new) for part in tree.parts))


def refuse_median(checker: "Checker", call: Node) -> None:
    """Refuse the median of a sample, with the count that stands for a comparison of it."""
    if not (call.parts and is_whole(checker, whole := call.parts[0])):
        return
    variable = checker.scope.variables[whole.text]
    several, test = several_of(variable, whole), "< t"
    match checker.comparison:
        case Node("comparison", (left, sign, right)) if left == call and sign.form[0] in "<>":
            test = f"{sign.form} {write(right)}"
    first, last = extent(checker, several)
    size = (last or first) - first + 1
    middle = "the middle one is" if size % 2 else "both of the middle two are"
    mend = (
        f"{middle} {test} when count({write(several)} {test}) >= {size // 2 + 1}; "
        f"for the median of one draw, write median({first_of(variable, whole)})"
    )
    raise call.error("unsupported", "there is no median of a sample of repeats", mend)


def is_whole(checker: "Checker", node: Node) -> bool:
    """Whether the node is all of a variable's repeats or a slice, where no index is running."""
    variable = checker.scope.variables.get(node.text)
    if checker.running or not (variable and variable.repeat):
        return False
    sliced = node.form == "index" and [part.form for part in node.parts] == ["range"]
    return node.form == "name" or sliced


def has_several(checker: "Checker", node: Node) -> bool:
    """Whether anything in the node has several items to be gathered."""
    return any(
        part.form == "for" or part.text in checker.scope.lists or is_whole(checker, part)
        for part in node.walk()
    )


def extent(checker: "Checker", whole: Node) -> tuple[int, int | None]:
    """The first and last index of repeats that are to be listed one by one."""
    first, last = _span(checker, whole)
    start, stop = _fixed(first, whole), _fixed(last, whole)
    if start is None or (stop is None and last is not None):
        mend = "use constant ends, or gather it with sum or count"
        raise whole.error("model", "the ends of this slice are left to chance", mend)
    return start, stop


def nth(whole: Node, at: int) -> Node:
    return whole._replace(form="index", parts=(Node("number", (), str(at)),))


def each_of(checker: "Checker", whole: Node) -> list[Expr]:
    first, last = extent(checker, whole)
    if last is None:
        mend = f"say which, as in {whole.text}[1] or {whole.text}[1..3]"
        raise whole.error("name", f"{whole.text} has no fixed number of repeats", mend)
    return [_at(checker, whole, Literal(at)) for at in range(first, last + 1)]


def named_index(checker: "Checker", node: Node) -> tuple[str, Node]:
    """The name and the range of `k in 1..9`."""
    match node:
        case Node("in", (Node("name") as name, Node("range") as span)):
            if checker.is_local(name.text):
                cause = f'the index "{name.text}" is already running here'
                raise name.error("name", cause, "give this one another name")
            return name.text, span
    raise node.error("syntax", "an index and its range are needed here", "write it like k in 1..9")


def aggregate(checker: "Checker", call: Node, name: AggregateName) -> Expr:
    """`sum(x)`, `count(x = red)` or `sum(i * x[i] for i in 1..3)`."""
    of_events = name in _OF_EVENTS
    several = of_events and len(call.parts) > 1
    (body,) = [call._replace(form="and")] if several else calls.arguments(call, ["x"])
    if body.form == "for":
        index, span = named_index(checker, body.parts[1])
        running, inner, body = Running(index), checker.inside(index=index), body.parts[0]
        running.span, running.sliced = _ends(checker, span), True
        inner.turns = _turns(checker, call, running.span)
        ends = [_fixed(end, call) for end in running.span]
        if name != "distinct" and None not in ends and _asks_about(body, index):
            return _written_out(checker, call, name, inner.turns)
    else:
        running = Running(f"{UNNAMED}{UNNAMED}{id(call)}")
        inner = checker.inside(running)
    term = (inner.event if of_events else inner.expr if name == "distinct" else inner.number)(body)
    if running.span is None or running.span[1] is None:
        mend = _WITHOUT_REPEATS.get(name, "give it a repeated variable, such as x[5] ~ ...")
        raise call.error("model", f"{name}(...) runs over repeats, and there are none here", mend)
    index, term = _renamed(running.index, term)
    return Aggregate(
        name, index, running.span[0], running.span[1], term, running.sliced, call.place
    )


def _asks_about(body: Node, index: str) -> bool:
    questions = (node for node in body.walk() if node.parts and node.text in calls.MEASURES)
    return any(node.is_word(index) for question in questions for node in question.walk())


def _written_out(checker: "Checker", call: Node, name: AggregateName, turns: int) -> Expr:
    """`sum(P(x = k) for k in 1..3)` term by term, since each is a question of its own."""
    if turns > limits.SUMMED_QUESTIONS:
        mend = "ask about them at once, as in P(x in 1..3) or E(x)"
        cause = f"this asks more than {limits.SUMMED_QUESTIONS:,} questions"
        raise call.error("limit", cause, mend)
    body, running = call.parts[0].parts
    index, span = named_index(checker, running)
    terms = []
    for at in spans.steps(checker, span, limits.SUMMED_QUESTIONS):
        inner = checker.letting({index: Literal(at)})
        inner.turns = turns
        terms.append(inner.event(body) if name in _OF_EVENTS else inner.number(body))
    gathered = Apply(GATHERED_BY.get(name, "+"), tuple(terms), call.place)
    return Apply("/", (gathered, Literal(len(terms))), call.place) if name == "mean" else gathered


def _turns(checker: "Checker", call: Node, span: tuple[Expr, Expr | None]) -> int:
    first, last = (_fixed(end, call) for end in span)
    turns = checker.turns * (1 if first is None or last is None else max(last - first + 1, 1))
    if turns > limits.REPEATS:
        raise too_many(call)
    return turns


def _renamed(index: str, term: Expr) -> tuple[str, Expr]:
    """An unnamed index, numbered above those inside it, so that equal aggregates are equal."""
    if not index.startswith(UNNAMED):
        return index, term
    taken = {part.index for part in walk(term) if isinstance(part, Aggregate)}
    free = next(name for n in range(len(taken) + 1) if (name := f"{UNNAMED}{n + 1}") not in taken)
    return free, with_index(term, index, Index(free))
