"""Rules for the number of successes in repeated trials."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.draws import Urn, draw_of, urn_for
from bayeswork.explain.proofs.rules import Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events
from bayeswork.explain.terms import (
    ONE,
    ZERO,
    chance,
    choose,
    counts_in,
    events_of,
    literal,
    minus,
    opposite,
    over,
    raised,
    replaced,
    times,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Index,
    Literal,
    Measure,
    evaluate,
    kind_of,
    names_in,
    position,
)

TRIALS = Rulebook[Story]()
_MOST_MULTIPLIED = 5


@dataclass(frozen=True, slots=True)
class Trials:
    """The trials of a count that are still open, and how many of the others succeeded."""

    open: Events
    won: int
    # None for independent trials with one probability of success.
    urn: Urn | None

    def law(self, given: Events) -> tuple[str, list[Expr], Remark]:
        """The distribution of the successes to come: its name, its arguments, and why."""
        n, success = len(self.open), self.open[0]
        settled = f" So far there are {self.won}." if self.won else ""
        what = "draws without replacement" if self.urn else "independent trials"
        why = ("Count the successes, such as ", success, f", in {n} {what}.{settled} ")
        if self.urn is None:
            return "binomial", [Literal(n), chance([success], given)], why
        sizes: list[Expr] = [literal(self.urn.total), literal(self.urn.wanted), Literal(n)]
        return "hypergeometric", sizes, why


def trials_of(count: Expr, given: Events, story: Story) -> Trials | None:
    """A count's trials, if they are alike and either independent or drawn from one urn."""
    if not isinstance(count, Aggregate) or kind_of(count.body) != "truth":
        return None
    if count.name not in ("count", "sum"):
        return None
    outcomes = {trial: story.decided((trial,), given) for trial in story.graph.elements(count)}
    still_open = tuple(trial for trial, happened in outcomes.items() if happened is None)
    won = sum(map(bool, outcomes.values()))
    if not still_open:
        return None
    nodes = story.graph.nodes(still_open[0])
    if len(nodes) == 1 and nodes[0].index and story.graph.source(nodes[0]):
        draw = draw_of(nodes[0], given, story)
        if (
            draw is None
            or len({story.renumbered(t, [*story.graph.nodes(t)]) for t in still_open}) > 1
        ):
            return None
        if set(story.graph.nodes(*still_open)).isdisjoint(story.graph.nodes(*given)):
            return Trials(still_open, won, urn_for(draw, still_open[0], given))
        return None
    wholes = story.independent_groups(still_open, given)
    alike = len(wholes) == len(still_open) and len({story.likeness(p, given) for p in wholes}) == 1
    return Trials(still_open, won, None) if alike else None


def as_test(event: Expr, count: Expr, story: Story) -> Callable[[int], bool] | None:
    """Whether the event happens for each value of the count, if it depends on nothing else."""

    in_terms_of_k = story.graph.settled(replaced(event, count, Index("k")))
    return None if names_in(in_terms_of_k) else lambda k: bool(evaluate(in_terms_of_k, {"k": k}))


def _as_a_count(event: Expr, name: str, story: Story) -> Expr:
    """A long run from an urn is better counted than multiplied out: none of its draws misses."""
    match event, name:
        case Aggregate("all") as run, "hypergeometric":
            if len(story.graph.elements(run)) > _MOST_MULTIPLIED:
                return Apply("=", (replace(run, name="count", body=opposite(run.body)), ZERO))
    return event


def _successes(name: str) -> Callable[[Measure, Story], Iterator[Way]]:
    def ways(term: Measure, story: Story) -> Iterator[Way]:
        event, given = _as_a_count(term.arguments[0], name, story), term.evidence.given
        counts = counts_in(event)
        happens = as_test(event, counts[0], story) if len(counts) == 1 else None
        if happens is None or (trials := trials_of(counts[0], given, story)) is None:
            return
        family, arguments, why = trials.law(given)
        if family == name:
            for way in families.formula(
                name, arguments, lambda k: happens(k + trials.won), (), why
            ):
                # Two draws are better seen along the branches of a tree.
                yield replace(way, surcharge=way.surcharge + 5 * (len(trials.open) <= 2))

    return ways


TRIALS.rule("binomial", "Binomial formula", 11)(_successes("binomial"))
TRIALS.rule("hypergeometric", "Hypergeometric formula", 12)(_successes("hypergeometric"))


@TRIALS.rule("counting", "Counts of several kinds", 12)
def _several_kinds(term: Measure, story: Story) -> Iterator[Way]:
    given, pins = term.evidence.given, [story.graph.pinned(event) for event in events_of(term)]
    kinds = [
        (t, position(pin[1], pin[0]))
        for pin in pins
        if pin and (t := trials_of(pin[0], given, story))
    ]
    if len(kinds) < max(2, len(pins)) or not _are_exclusive([trials for trials, _ in kinds], story):
        return
    n = len(kinds[0][0].open)
    others = n - sum(k for _, k in kinds)
    urns = [(trials.urn, k) for trials, k in kinds if trials.urn]
    if others < 0 or any(k < 0 for _, k in kinds):
        return
    if urns:
        total = position(urns[0][0].total, ONE)
        picks = [(position(urn.wanted, ONE), k) for urn, k in urns]
        picks += [(total - sum(size for size, _ in picks), others)] * bool(others)
        remark = (f"Choose the draws of each kind, out of all ways to choose {n} of {total}.",)
        yield Way(over(times(*(choose(*pick) for pick in picks)), choose(total, n)), remark)
    else:
        chances = [chance(trials.open[:1], given) for trials, _ in kinds]
        powers = [raised(p, k) for p, (_, k) in zip(chances, kinds, strict=True)]
        powers += [raised(minus(ONE, *chances), others)] * bool(others)
        orders = [choose(n - sum(k for _, k in kinds[:at]), k) for at, (_, k) in enumerate(kinds)]
        remark = ("The number of orders, times the probability of each order.",)
        yield Way(times(*orders, *powers), remark, "Multinomial formula")


def _are_exclusive(kinds: Sequence[Trials], story: Story) -> bool:
    """Whether the counts are over the same draws, none of which can count for two of them."""
    same_draws = len({story.graph.nodes(*trials.open) for trials in kinds}) == 1
    firsts = [trials.open[0] for trials in kinds]
    return (
        same_draws
        and not any(trials.won for trials in kinds)
        and all(story.decided((a,), (b,)) is False for a in firsts for b in firsts if a != b)
    )
