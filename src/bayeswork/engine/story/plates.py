"""Exchangeable repeats: those seen collapse to counts, and those only tallied to one block."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

from bayeswork.engine.story.blocks import Block
from bayeswork.engine.story.breaks import Breaks, representative, united
from bayeswork.engine.story.cells import cell_sizes, counts_in_cells
from bayeswork.engine.story.chances import Chances, Even, Finite, certainly
from bayeswork.engine.story.dealing import Fault, Segment, Tallies
from bayeswork.engine.story.graph import EACH, Graph, Inputs, Term, check_nodes, known, remembered
from bayeswork.engine.story.lumps import apply
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.tallies import TALLIES, grown, started
from bayeswork.engine.story.weights import Spread, State
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import ratio
from bayeswork.model.operations import operate, power
from bayeswork.model.problem import Variable
from bayeswork.model.values import Value

_MANY_CELLS, _MANY_WINDOWS = 5, 6
_MOST_MATCHED = 40


@dataclass(frozen=True, slots=True)
class _Wanted:
    """A tally of `body`, a term in `EACH`, and the node that will hold it."""

    name: str
    span: range
    body: Term
    slot: Term


class Plate:
    """One query's use of a variable whose repeats are alike, built once every use is known.

    Any order of such draws is as likely as any other, so those seen are taken first, then those
    that the query names, then the block.
    """

    def __init__(
        self,
        graph: Graph,
        variable: Variable,
        seen: Mapping[int, Value],
        is_only_matched: Callable[[], bool],
    ) -> None:
        assert variable.repeat is not None
        self.name, self._is_only_matched = variable.name, is_only_matched
        self._graph, self._variable, self._seen = graph, variable, seen
        self._repeat = variable.repeat
        self._replaced = variable.repeat.replacement != "without"
        self._named: dict[int, Term] = {}
        self._wanted: list[_Wanted] = []
        self._open_sums: list[tuple[Term, Term, Term, Callable[[], Term]]] = []

    def element(self, index: int) -> Term:
        if index in self._seen:
            return known(self._seen[index])
        if index not in self._named:
            self._named[index] = self._graph.reserve()
        return self._named[index]

    def tally(self, name: str, span: range, body: Term) -> Term:
        self._wanted.append(_Wanted(name, span, body, self._graph.reserve()))
        return self._wanted[-1].slot

    def sum_of_some(self, body: Term, count: Term, as_chain: Callable[[], Term]) -> Term:
        """The sum over a random number of repeats: a block, unless they have any other use."""
        for term in (count, body.apart_from(EACH)):
            self._graph.use(term._replace(breaks=None))
        self._open_sums.append((self._graph.reserve(), body, count, as_chain))
        return self._open_sums[-1][0]

    def _define_open_sums(self, law: Term) -> None:
        graph = self._graph
        has_other_use = self._seen or self._named or self._wanted or not self._replaced
        if has_other_use or len(self._open_sums) != 1:
            for slot, _, _, as_chain in self._open_sums:
                graph.define(slot, "derive", as_chain())
            return
        slot, body, count, _ = self._open_sums[0]

        def block(inputs: Inputs) -> Chances:
            if not (size := count.formula(inputs)):
                return certainly(0)
            adds = partial(_contribution, [_Wanted("sum", range(size), body, slot)], inputs)
            tallies = Tallies(("sum",), (Segment(size, (0,)),), (frozenset(),), replaced=True)
            return Block(law.formula(inputs), tallies, adds, None, _is_plain(body))

        graph.define(slot, "draw", graph.join([law, count, body.apart_from(EACH)], block))

    def checked(self, law: Term) -> Term:
        """The law, failing where an urn would run out before the repeats seen or tallied."""
        if self._replaced:
            return law
        ends = [*self._seen, *(wanted.span[-1] for wanted in self._wanted)]
        last = max(ends, default=1) if self._repeat.last is None else self._repeat.last
        return self._lasting(law, last)

    def _lasting(self, law: Term, index: int) -> Term:
        return self._graph.call(partial(self._urn, index - self._repeat.first + 1), law)

    def build(self, law: Term) -> None:
        """Define every node that was handed out."""
        self._define_open_sums(law)
        graph, law = self._graph, remembered(self.checked(law))
        if self._seen:
            graph.add(
                "weigh", graph.call(partial(self._likelihood, Counter(self._seen.values())), law)
            )
        groups = _overlapping(self._wanted)
        for group in filter(_are_windows, groups):
            for index in range(group[0].span.start, max(wanted.span.stop for wanted in group)):
                self.element(index)
        if not self._replaced:
            law = self._draw_named(law, united(*map(self._breaks_of, self._wanted)))
            groups = [self._wanted] if groups else []
        elif self._has_one_pattern_for_many(law):
            self._draw_pattern(law.constant)
        else:
            for index, slot in self._named.items():
                graph.define(slot, "draw", law, index)
        named, apart = sorted(self._named), sorted({*self._seen, *self._named})
        check_nodes(sum(len(_within(w.span, named)) * len(w.body.inputs) for w in self._wanted))
        for group in groups:
            self._draw_tallies(group, apart, law)

    def _breaks_of(self, wanted: _Wanted) -> Breaks:
        if wanted.body.is_node and wanted.name in ("min", "max"):
            return self._graph.breaks.get(wanted.slot.node)
        return wanted.body.breaks if wanted.body.inputs == (EACH,) else None

    def _urn(self, draws: int, chances: Chances) -> Chances:
        place = self._variable.place
        if isinstance(chances, Even):
            held = chances.count
        elif isinstance(chances, Finite) and chances.is_urn:
            held = chances.values.total
        elif isinstance(chances, Finite) and len(chances.values.weights) == 1:
            # A row that is a plain value never runs out.
            copies = dict.fromkeys(chances.values.weights, limits.REPEATS)
            return Finite(Spread(copies, limits.REPEATS), is_urn=True)
        else:
            cause = f"{self.name} is drawn without replacement, but not from a list of items"
            raise BayesworkError(
                "model", cause, place, "give the counts, as in urn(red: 3, blue: 2)"
            )
        if held < draws:
            cause = f"{self.name} needs {draws} draws without replacement, but may have only {held}"
            raise BayesworkError("model", cause, place, "take fewer, or draw with replacement")
        return chances

    def _likelihood(self, counts: Mapping[Value, int], chances: Chances) -> Value:
        if self._replaced:
            return operate("*", *[power(chances.chance(value), n) for value, n in counts.items()])
        held = chances.count if isinstance(chances, Even) else chances.listed(0).total
        ways = [
            math.perm(math.floor(chances.chance(value) * held), n) for value, n in counts.items()
        ]
        return ratio(math.prod(ways), math.perm(held, len(self._seen)))

    def _draw_named(self, law: Term, tallied: Breaks) -> Term:
        """Take the named repeats out one by one, and give the urn that is left."""
        graph = self._graph
        asked = [graph.breaks.get(slot.node) for slot in self._named.values()]
        breaks = united(tallied, *asked)
        stand_in = self._looking_alike() if breaks is None else representative(breaks)
        contents = remembered(graph.call(lambda urn: urn.spread(0, breaks).merged(stand_in), law))
        taken = known(tuple(sorted(map(stand_in, self._seen.values()))))
        for index, slot in sorted(self._named.items()):
            # A random index names repeats past the end of an open urn, and reads only those within.
            lasting = self._lasting(law, index)
            left = graph.call(lambda _, urn, gone: _less(urn, gone), lasting, contents, taken)
            graph.define(slot, "draw", left, index)
            if self._wanted or index != max(self._named):
                taken = graph.add("derive", graph.call(_with, taken, slot))
                graph.breaks[slot.node] = None
        return graph.call(_less, contents, taken)

    def _has_one_pattern_for_many(self, law: Term) -> bool:
        """Whether it matters only which of the named repeats match, as with birthdays."""
        if law.inputs or not 0 < len(self._named) <= _MOST_MATCHED:
            return False
        with suppress(BayesworkError):
            is_wide = isinstance(even := law.constant, Even) and even.count > 2 * len(self._named)
            return is_wide and self._is_only_matched()
        return False

    def _draw_pattern(self, even: Even) -> None:
        """Each named repeat is a value shown before, or one that stands for all the others."""
        graph, shown = self._graph, known(frozenset(filter(even.chance, self._seen.values())))
        for index, slot in sorted(self._named.items()):
            graph.define(slot, "draw", graph.call(even.told_from, shown), index)
            shown = grown(graph, "distinct", shown, slot)

    def _looking_alike(self) -> Callable[[State], State]:
        """A function that gives one item for all that the query cannot tell apart."""
        views = [
            view for slot in self._named.values() for view in self._graph.views.get(slot.node, ())
        ]
        views += [wanted.body for wanted in self._wanted]
        first_seen: dict[Row, State] = {}

        def stand_in(value: State) -> State:
            try:
                looks = tuple([view.formula(dict.fromkeys(view.inputs, value)) for view in views])
            except BayesworkError:
                return value
            return first_seen.setdefault(looks, value)

        alone = all(wanted.body.inputs == (EACH,) for wanted in self._wanted)
        return cache(stand_in) if alone else lambda value: value

    def _draw_tallies(self, group: list[_Wanted], apart: list[int], law: Term) -> None:
        """`apart` are the repeats that are seen or named, and so are in no block."""
        graph = self._graph
        inside, starts = [], []
        for wanted in group:
            start = self._over_apart(wanted, outside := _within(wanted.span, apart))
            if len(outside) < len(wanted.span):
                inside.append(wanted)
                starts.append(start)
            else:
                whole = graph.call(len, start) if wanted.name == "distinct" else start
                graph.define(wanted.slot, "derive", whole)
        if not inside:
            return
        segments = _segments([wanted.span for wanted in inside], apart)
        stage = max(apart, default=0) + 1
        if len(inside) == 1 and not _within(inside[0].span, apart):
            graph.define(inside[0].slot, "draw", self._block(inside, starts, segments, law), stage)
            return
        results = self._cell_counts(inside, segments, law, stage)
        if results is None:
            results = [
                tallies := graph.add("draw", self._block(inside, starts, segments, law), stage)
            ]
            if len(inside) > 1:
                results = [graph.call(partial(_tally_at, j), tallies) for j in range(len(inside))]
        for wanted, start, result in zip(inside, starts, results, strict=True):
            add = TALLIES[wanted.name].add
            whole = result if wanted.name == "distinct" else graph.call(add, start, result)
            graph.define(wanted.slot, "derive", whole)

    def _cell_counts(
        self, inside: list[_Wanted], segments: tuple[Segment, ...], law: Term, stage: int
    ) -> list[Term] | None:
        """Many counts of events that exclude one another are better drawn one at a time."""
        are_counts = all(w.name == "count" and w.body.inputs == (EACH,) for w in inside)
        if len(inside) < _MANY_CELLS or len(segments) > 1 or law.inputs or not are_counts:
            return None
        breaks = united(*map(self._breaks_of, inside))
        sizes = cell_sizes(law, breaks, [wanted.body for wanted in inside])
        if sizes is None:
            return None
        return counts_in_cells(self._graph, sizes, segments[0].size, self._replaced, stage)

    def _block(
        self, inside: list[_Wanted], starts: list[Term], segments: tuple[Segment, ...], law: Term
    ) -> Term:
        seen = [
            start if wanted.name == "distinct" else known(frozenset())
            for wanted, start in zip(inside, starts, strict=True)
        ]
        names = tuple("sum" if wanted.name == "count" else wanted.name for wanted in inside)
        breaks = united(*map(self._breaks_of, inside))

        def block(inputs: Inputs) -> Block:
            shown = tuple(term.formula(inputs) for term in seen)
            draw, adds = law.formula(inputs), partial(_contribution, inside, inputs)
            tallies = Tallies(names, segments, shown, self._replaced)
            return Block(draw, tallies, adds, breaks, _is_plain(inside[0].body))

        bodies = (wanted.body.apart_from(EACH) for wanted in inside)
        return self._graph.join([law, *seen, *bodies], block)

    def _over_apart(self, wanted: _Wanted, indices: list[int]) -> Term:
        """The tally of some repeats that are not in the block."""
        graph, body, tally = self._graph, wanted.body, started(wanted.name)
        for index in indices:
            element = self.element(index)
            if body.inputs == (EACH,):
                element = element._replace(breaks=body.breaks)
            value = graph.join([element, body.apart_from(EACH)], partial(_at, body, element))
            tally = grown(graph, wanted.name, tally, graph.settle(value))
        return tally


def _is_plain(body: Term) -> bool:
    return body.is_node and body.node == EACH


def _within(span: range, indices: list[int]) -> list[int]:
    return indices[bisect_left(indices, span.start) : bisect_left(indices, span.stop)]


def _overlapping(tallies: list[_Wanted]) -> list[list[_Wanted]]:
    """The tallies in groups that share no repeat."""
    groups: list[list[_Wanted]] = []
    reach = -math.inf
    for wanted in sorted(tallies, key=lambda wanted: wanted.span.start):
        if wanted.span.start >= reach:
            groups.append([])
        groups[-1].append(wanted)
        reach = max(reach, wanted.span.stop)
    return groups


def _are_windows(group: list[_Wanted]) -> bool:
    """Whether the spans overlap in so many ways that the repeats are better taken in turn."""
    spans = {wanted.span for wanted in group}
    return len(spans) >= _MANY_WINDOWS and sum(map(len, spans)) <= limits.CHAIN_REPEATS


def _at(body: Term, element: Term, inputs: Inputs) -> State:
    return body.formula({**inputs, EACH: element.formula(inputs)})


def _contribution(inside: Sequence[_Wanted], inputs: Inputs, value: State) -> Row:
    """What a value adds to each tally. Of several, one may meet a fault that the others do not."""
    given, parts = {**inputs, EACH: value}, []
    for wanted in inside:
        try:
            part = wanted.body.formula(given)
            parts.append(part if wanted.name == "distinct" else apply("+", (part,)))
        except BayesworkError as error:
            if len(inside) == 1:
                raise
            parts.append(Fault(str(error), error))
    return tuple(parts)


def _tally_at(position: int, tallies: Row) -> State:
    if isinstance(tally := tallies[position], Fault):
        raise tally.error.with_traceback(None)
    return tally


def _segments(spans: list[range], apart: list[int]) -> tuple[Segment, ...]:
    edges = sorted({edge for span in spans for edge in (span.start, span.stop)})
    sizes: Counter[tuple[int, ...]] = Counter()
    for start, stop in pairwise(edges):
        tallies = tuple(j for j, span in enumerate(spans) if start in span)
        sizes[tallies] += stop - start - len(_within(range(start, stop), apart))
    return tuple(Segment(size, tallies) for tallies, size in sizes.items() if size and tallies)


def _with(taken: Row, value: State) -> Row:
    return tuple(sorted((*taken, value)))


def _less(contents: Spread, taken: Row) -> Finite:
    left = Counter(contents.weights)
    left.subtract(taken)
    return Finite(Spread(+left, (+left).total()), is_urn=True)
