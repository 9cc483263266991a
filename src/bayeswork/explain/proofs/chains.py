"""Rules for Markov chains: the forward and backward passes along one seen only by its signs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bayeswork.explain.notation import Over
from bayeswork.explain.proofs.restating import unfolded
from bayeswork.explain.proofs.rules import BAYES, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events, OutOfReach
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import (
    about,
    along,
    chance,
    chance_under,
    events_of,
    outcome,
    over,
    plus,
    times,
)
from bayeswork.model.expressions import NO_EVIDENCE, Apply, Evidence, Expr, Literal, Measure, Ref

CHAINS = Rulebook[Story]()
# With fewer signs than this, Bayes' rule and total probability are the shorter way.
_FEWEST_SIGNS = 3
# These rules are tried before the general ones, which they replace, but each makes a whole line.
_REST_OF_A_LINE = 4


@dataclass(frozen=True, slots=True)
class _Moment:
    """One step of a chain, and the signs seen before it, at it and after it."""

    story: Story
    state: Ref
    turn: int
    signs: dict[Expr, int]

    def seen(self, *sides: int) -> Events:
        """The signs on these sides of this step: -1 for before, 0 for at, and 1 for after."""
        side = {sign: (at > self.turn) - (at < self.turn) for sign, at in self.signs.items()}
        return tuple(sign for sign in self.signs if side[sign] in sides)

    def moved(self, steps: int) -> "_Moment":
        turn = self.turn + steps
        return replace(self, state=replace(self.state, index=Literal(turn)), turn=turn)

    @property
    def cases(self) -> list[Expr]:
        if not (possible := self.story.cases([self.state], NO_EVIDENCE)):
            raise OutOfReach
        return [outcome([self.state], values) for values in possible]


def _moment(case: Expr, signs: Events, story: Story) -> _Moment:
    """The step whose state is `case`, if each sign depends on just one step of its chain."""
    graph, pin = story.graph, story.graph.pinned(case)
    if not (pin and isinstance(state := pin[0], Ref) and state.index):
        raise OutOfReach
    turns = {}
    for sign in graph.spread(signs):
        match [parent for node in graph.nodes(sign) for parent in graph.parents(node)]:
            case [cause] if cause.name == state.name != graph.nodes(sign)[0].name:
                turns[sign] = graph.turn(cause)[1]
            case _:
                raise OutOfReach
    last = replace(state, index=Literal(max([graph.turn(state)[1], *turns.values()])))
    line = graph.ancestry([last])
    links = [node for node in line if node.name == state.name]
    is_unbroken = [graph.turn(last)[1] - graph.turn(n)[1] for n in links] == [*range(len(links))]
    if not (links[1:] and is_unbroken) or any(graph.parents(node)[1:] for node in links):
        raise OutOfReach
    return _Moment(story, state, graph.turn(state)[1], turns)


def _given(signs: Events, case: Expr) -> list[Expr]:
    return [chance(signs, [case])] if signs else []


@CHAINS.rule("total probability", "The chain starts in one state", 10, quiet=True)
def _sure_start(term: Measure, story: Story) -> Iterator[Way]:
    for subjects in () if term.evidence else story.pivots(term):
        match story.cases(subjects, term.evidence):
            case [values]:
                yield Way(
                    chance_under(term.arguments, Evidence(given=(outcome(subjects, values),)))
                )


def _state_before(term: Measure, story: Story) -> Ref:
    """The last state, where a term is about one whose rule reads that more than once."""
    graph, (event,) = story.graph, term.arguments
    match graph.nodes(event):
        case [state] if graph.formula(state, graph.nothing) and unfolded(event, story) == event:
            match [parent for parent in graph.parents(state) if parent.name == state.name]:
                case [before]:
                    return before
    raise OutOfReach


@CHAINS.rule("definition", "One step, by its rule", 1, quiet=True, final=True)
def _one_step(term: Measure, story: Story) -> Iterator[Way]:
    (event,), given = term.arguments, term.evidence.given
    is_at_hand = _state_before(term, story) in story.known(given)
    if is_at_hand and (move := unfolded(event, story, given)) != event:
        yield Way(about(term, move))


@CHAINS.rule("total probability", "Law of total probability, over the state before", 6)
def _step_by_step(term: Measure, story: Story) -> Iterator[Way]:
    before = _state_before(term, story)
    if not term.evidence and story.graph.parents(before):
        cases = story.cases([before], NO_EVIDENCE.and_given(*term.arguments))
        paths = ([outcome([before], values), *term.arguments] for values in cases)
        if cases:
            formula = plus(along(path, NO_EVIDENCE) for path in paths)
            yield Way(
                formula, ("Only states that can lead there count.",), surcharge=_REST_OF_A_LINE
            )


@CHAINS.rule(BAYES, "Bayes' rule, from the forward and backward passes", 6, final=True)
def _both_passes(term: Measure, story: Story) -> Iterator[Way]:
    if len(story.graph.spread(term.evidence.given)) < _FEWEST_SIGNS:
        return
    now = _moment(term.arguments[0], term.evidence.given, story)
    past, future = now.seen(-1, 0), now.seen(1)
    last = now.moved(-1).cases if now.seen(-1) and not future else []
    if any(story.is_found(chance([case], now.seen(-1))) for case in last):
        # The last posterior is at hand, and one more update is shorter than a pass.
        return

    def weight(case: Expr) -> Expr:
        return times(chance((case, *past)), *_given(future, case))

    remark = ("Given ", now.state, ", what comes after it is independent of what came before.")
    yield Way(
        over(weight(term.arguments[0]), plus(map(weight, now.cases))),
        remark if past and future else (),
        "" if future else "Bayes' rule, from the forward pass",
        _REST_OF_A_LINE,
        Over(
            to_math(weight(term.arguments[0]), story.problem),
            story.summed(lambda k: weight(Apply("=", (now.state, k)))),
        ),
    )


@CHAINS.rule("total probability", "Forward pass: add over the state before", 6, final=True)
def _forward(term: Measure, story: Story) -> Iterator[Way]:
    if term.evidence or not events_of(term)[1:]:
        return
    case, *signs = events_of(term)
    now = _moment(case, tuple(signs), story)
    if now.seen(-1) and not now.seen(1):
        arrivals = (
            times(chance((before, *now.seen(-1))), chance([case], [before]))
            for before in now.moved(-1).cases
        )
        formula = times(plus(arrivals), *_given(now.seen(0), case))
        yield Way(formula, surcharge=_REST_OF_A_LINE)


@CHAINS.rule("total probability", "Backward pass: add over the next state", 6, final=True)
def _backward(term: Measure, story: Story) -> Iterator[Way]:
    if len(term.evidence.given) != 1 or not story.graph.spread(events_of(term))[1:]:
        return
    (case,) = term.evidence.given
    now = _moment(case, events_of(term), story)
    if not now.seen(-1, 0):
        then = now.moved(1)
        departures = (
            times(
                chance([after], [case]), *_given(then.seen(0), after), *_given(then.seen(1), after)
            )
            for after in then.cases
        )
        yield Way(plus(departures), surcharge=_REST_OF_A_LINE)
