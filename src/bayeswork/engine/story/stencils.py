"""The steps of a chain mostly share one law, which is lowered once and remembers its results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from bayeswork.engine.story.breaks import Breaks
from bayeswork.engine.story.graph import Graph, Inputs, Term, reading
from bayeswork.engine.story.laws import LawTerms
from bayeswork.engine.story.terms import Indices, Terms
from bayeswork.engine.story.weights import State
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    Expr,
    Index,
    Ref,
    evaluate,
    has_index,
    names_in,
    parts,
    position,
    walk,
)
from bayeswork.model.laws import Ranged, branches, expressions_in, is_derived
from bayeswork.model.problem import Variable

# With more, a law is better taken apart into several nodes.
_MOST_REFS = 4


class _Blanks:
    """Stands in for the variables while a law is lowered, with a blank for each that it reads."""

    def __init__(self) -> None:
        self.graph = Graph()
        self.terms: dict[Ref, Term] = {}

    def element(self, ref: Ref, index: int | None) -> Term:
        return self.terms.setdefault(ref, reading(-10 - len(self.terms)))

    def chosen_element(self, ref: Ref, index: Term) -> Term:
        raise AssertionError("a stencil has no random index")

    def aggregate(self, expr: Aggregate, indices: Indices) -> Term:
        raise AssertionError("a stencil has no aggregate")


@dataclass(frozen=True, slots=True)
class Stencil:
    """A law as a function of what `refs` hold, with the breaks that it asks of each."""

    refs: tuple[Ref, ...]
    breaks: tuple[Breaks, ...]
    result: Callable[..., State]

    def on(self, graph: Graph, elements: list[Term]) -> Term:
        result = self.result
        if len(elements) == 1 and elements[0].inputs:
            node = elements[0].node
            return Term((node,), lambda inputs: result(inputs[node]), self.breaks[0])
        sources = [(term.node, None) if term.inputs else (0, term.constant) for term in elements]

        def formula(inputs: Inputs) -> State:
            return result(*[inputs[node] if node else value for node, value in sources])

        asked = [Term(e.inputs, e.formula, b) for e, b in zip(elements, self.breaks, strict=True)]
        return graph.join(asked, formula)


class Stencils:
    """For each repeat of one variable, its stencil and the repeats that fill the blanks."""

    def __init__(self, variable: Variable) -> None:
        assert variable.repeat is not None
        self._variable, self._index = variable, variable.repeat.index
        exprs = list(expressions_in(variable.law))
        inside = list(walk(*exprs))
        refs = {part for part in inside if isinstance(part, Ref)}
        self._applies = (
            len(refs) <= _MOST_REFS
            and not any(isinstance(part, Aggregate) for part in inside)
            and not any(names_in(*parts(ref)) for ref in refs)
            and not any(isinstance(law, Ranged) and law.weight for law in branches(variable.law))
        )
        self._probes = list(_probes(exprs)) if self._applies else []
        self._by_probes: dict[tuple[State, ...], Stencil] = {}
        self.at = cache(self._at)

    def _at(self, index: int) -> tuple[Stencil, list[int | None]] | None:
        if not self._applies:
            return None
        indices = {self._index: index}
        try:
            key = tuple([evaluate(probe, indices) for probe in self._probes])
            stencil = self._by_probes.get(key) or self._by_probes.setdefault(
                key, self._cut(indices)
            )
            return stencil, [_repeat(ref, indices) for ref in stencil.refs]
        except BayesworkError:
            return None

    def _cut(self, indices: Indices) -> Stencil:
        blanks, variable = _Blanks(), self._variable
        terms = Terms(blanks.graph, blanks)
        law = LawTerms(terms, variable.name, indices, is_derived(variable.law)).of(variable.law)
        blanks.graph.use(law)
        nodes = [blank.node for blank in blanks.terms.values()]
        return Stencil(
            tuple(blanks.terms),
            tuple(map(blanks.graph.breaks.get, nodes)),
            cache(lambda *states: law.formula(dict(zip(nodes, states, strict=True)))),
        )


def _repeat(ref: Ref, indices: dict[str, int]) -> int | None:
    if isinstance(ref.index, Index):
        return indices[ref.index.name]
    return None if ref.index is None else position(evaluate(ref.index, indices), ref)


def _probes(exprs: list[Expr]) -> Iterator[Expr]:
    """The largest parts that depend on the index alone, but for those that pick a repeat."""
    for expr in exprs:
        if names_in(expr):
            yield from () if isinstance(expr, Ref) else _probes(list(parts(expr)))
        elif has_index(expr):
            yield expr
