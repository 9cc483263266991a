"""What one query is lowered to: nodes, each a function of a few others."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, NoReturn, TypeAlias

from bayeswork.engine.story.breaks import Breaks, united
from bayeswork.engine.story.budget import refuse, spend
from bayeswork.engine.story.weights import State
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

Inputs: TypeAlias = Mapping[int, State]
Formula: TypeAlias = Callable[[Inputs], State]
# A node's term gives its value, the chances of its value, or a weight for the row.
Role: TypeAlias = Literal["derive", "draw", "weigh"]

# The input that stands for each value in turn, in the body of a tally or of a `for`.
# Like any input below 0 it is no node, so a term that reads it cannot become one.
EACH = -1

_NODE_STEPS = 10
# With so many nodes, it is worth a look ahead before more are made.
_MANY_NODES = 8_000


class Sides(NamedTuple):
    """Two terms of one input each, the second added to the first with this sign or compared."""

    terms: "Sequence[Term]"
    sign: int
    is_comparison: bool


# These are tuples because a chain makes several at each step, and a dataclass is slower to make.
class Term(NamedTuple):
    """A formula in some nodes. With one input, `breaks` are where its value can change."""

    inputs: tuple[int, ...]
    formula: Formula
    breaks: Breaks = None
    is_node: bool = False
    sides: Sides | None = None

    @property
    def node(self) -> int:
        return self.inputs[0]

    @property
    def constant(self) -> State:
        return self.formula({})

    def apart_from(self, node: int) -> "Term":
        """A stand-in for `Graph.join` when the caller supplies `node` itself."""
        others = tuple(other for other in self.inputs if other != node)
        return Term(others, lambda inputs: tuple(inputs[other] for other in others))


def known(value: State) -> Term:
    return Term((), lambda _: value)


def failing(error: BayesworkError) -> Term:
    """A term that raises only if some case that can occur reads it."""

    def fail(_: Inputs) -> NoReturn:
        raise error.with_traceback(None)

    return Term((), fail)


def reading(node: int) -> Term:
    def read(inputs: Inputs) -> State:
        state = inputs[node]
        if isinstance(state, Exception):
            raise state.with_traceback(None)
        return state

    return Term((node,), read, is_node=True)


def remembered(term: Term) -> Term:
    """The same term, worked out once for each case of its inputs."""
    results: dict[tuple[State, ...], State] = {}

    def recall(inputs: Inputs) -> State:
        case = tuple(inputs[node] for node in term.inputs)
        if case not in results:
            results[case] = term.formula(inputs)
        return results[case]

    return Term(term.inputs, recall, term.breaks)


class Node(NamedTuple):
    """`stage` is the number of the repeat that the node belongs to, if any."""

    role: Role
    term: Term
    stage: int = 0


def check_nodes(count: float) -> None:
    if count > limits.QUERY_NODES:
        cause = f"this needs more than {limits.QUERY_NODES:,} draws and results of them"
        refuse(BayesworkError("limit", cause, mend="use fewer repeats"))


class Graph:
    """The nodes of one query as they are built, and what is asked of each one's value."""

    def __init__(self, look_ahead: Callable[[], None] | None = None) -> None:
        self._look_ahead = look_ahead
        self.nodes: dict[int, Node] = {}
        self.breaks: dict[int, Breaks] = {}
        # The terms through which each node is read.
        self.views: dict[int, list[Term]] = {}
        # A running count, min or max, the nodes that it adds up, and how breaks pass to them.
        self.follows: dict[int, tuple[list[int], Callable[[Breaks], Breaks]]] = {}
        self._reserved = 0

    def reserve(self) -> Term:
        spend(_NODE_STEPS)
        self._reserved += 1
        if self._reserved == _MANY_NODES and self._look_ahead:
            self._look_ahead()
        check_nodes(self._reserved)
        return reading(self._reserved)

    def define(self, slot: Term, role: Role, term: Term, stage: int = 0) -> Term:
        self.use(term)
        self.nodes[slot.node] = Node(role, term, stage)
        return slot

    def add(self, role: Role, term: Term, stage: int = 0) -> Term:
        return self.define(self.reserve(), role, term, stage)

    def use(self, term: Term) -> None:
        """Note what a term asks of its one input; `join` has noted a term with more."""
        if len(term.inputs) == 1 and term.node != EACH:
            self.ask(term.node, term.breaks)
            self.views.setdefault(term.node, []).append(term)

    def ask(self, node: int, breaks: Breaks) -> None:
        self.breaks[node] = united(self.breaks.get(node, breaks), breaks)

    def settle(self, term: Term) -> Term:
        """The term with one input at most, so that its own inputs can be summed out sooner."""
        return term if len(term.inputs) < 2 or min(term.inputs) < 0 else self.add("derive", term)

    def join(self, terms: Sequence[Term], formula: Formula) -> Term:
        """A formula that reads these terms, and nothing else."""
        inputs = tuple(dict.fromkeys([node for term in terms for node in term.inputs]))
        if not inputs:
            try:
                return known(formula({}))
            except BayesworkError as error:
                return failing(error)
        if len(inputs) == 1:
            return Term(inputs, formula, united(*[term.breaks for term in terms if term.inputs]))
        for term in terms:
            self.use(term)
        return Term(inputs, formula)

    def call(self, function: Callable[..., State], *terms: Term) -> Term:
        formulas = [term.formula for term in terms]
        return self.join(terms, lambda inputs: function(*[read(inputs) for read in formulas]))

    def choose(self, condition: Term, then: Term, otherwise: Term) -> Term:
        test, first, second = condition.formula, then.formula, otherwise.formula
        terms = (condition, then, otherwise)
        return self.join(terms, lambda inputs: first(inputs) if test(inputs) else second(inputs))
