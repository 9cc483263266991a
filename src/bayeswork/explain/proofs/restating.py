"""Rules that put a story's event in other words."""

from collections import Counter
from collections.abc import Iterator

from bayeswork.explain.proofs.laws import updates_of
from bayeswork.explain.proofs.rules import BAYES, Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events
from bayeswork.explain.terms import (
    ONE,
    ZERO,
    about,
    chance,
    chance_under,
    events_of,
    minus,
    opposite,
    outcome,
    over,
    plus,
    times,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Measure,
    Ref,
    conjunction,
    evaluate,
    is_constant,
    rewrite,
    walk,
)
from bayeswork.model.laws import Certain

RESTATING = Rulebook[Story]()
REPORTS = Rulebook[Story]()
# An expression of more parts than this fills a line, and is not made longer.
_LONGEST_UNFOLDED = 60


def unfolded(expr: Expr, story: Story, given: Events = ()) -> Expr:
    """The expression with each variable that is a formula replaced by that formula.

    One that would multiply as it is written out waits until `given` has settled enough of it.
    """
    graph = story.graph
    if len(list(walk(expr))) > _LONGEST_UNFOLDED:
        return expr

    def change(part: Expr) -> Expr | None:
        if isinstance(part, Ref) and isinstance(story.problem.variables[part.name].law, Certain):
            (node,) = graph.nodes(part)
            tries = (graph.formula(node, known) for known in (graph.nothing, story.known(given)))
            return next((one for one in tries if one and not _multiplies(one, story)), part)
        return part if isinstance(part, Aggregate) else None

    return rewrite(expr, change)


def _multiplies(formula: Expr, story: Story) -> bool:
    """Whether it repeats an earlier stage of a process, as the m[1] of `m[1] + (m[1] > 0)`."""
    graph = story.graph
    uses = Counter(
        part
        for part in walk(formula)
        if isinstance(part, Ref) and graph.is_derived(part) and is_constant(part.index or ONE)
    )
    return any(
        count > 1 and (stage.index is not None or any(map(graph.is_derived, graph.parents(stage))))
        for stage, count in uses.items()
    )


@RESTATING.rule("definition", "By its definition", 2, of="P E Var", final=True)
def _definition(term: Measure, story: Story) -> Iterator[Way]:
    if (meaning := unfolded(term.arguments[0], story, term.evidence.given)) != term.arguments[0]:
        yield Way(Measure(term.name, (meaning,), term.evidence))


@RESTATING.rule("logic", "What is left to happen", 2, final=True)
def _left_to_happen(term: Measure, story: Story) -> Iterator[Way]:
    event, given = term.arguments[0], term.evidence.given
    if isinstance(event, Apply) and event.operator == "or":
        rest = story.graph.settled(event, story.known(given))
        if 0 < len(story.graph.nodes(rest)) < len(story.graph.nodes(event)):
            yield Way(about(term, rest), ("What is given settles part of the event.",))


def _without_weaker(events: Events, evidence: Evidence, story: Story) -> Events:
    """The stronger of two events on the same draws, if it makes the other certain."""
    if len(events) != 2 or any(map(story.fixes_draws, events)):
        return events
    if set(story.graph.nodes(events[0])) == set(story.graph.nodes(events[1])):
        story.pay_the_engine(events, evidence)
        for strong, weak in (events, events[::-1]):
            if story.solver.probability(conjunction(strong, opposite(weak)), evidence) == 0:
                return (strong,)
    return events


@RESTATING.rule("logic", "The same event", 2, final=True)
def _redundant(term: Measure, story: Story) -> Iterator[Way]:
    events = events_of(term)
    needed = story.without_implied(events, term.evidence.given) if len(events) > 1 else events
    if needed == events:
        needed = _without_weaker(events, term.evidence, story)
    if needed and needed != events:
        implied = next(event for event in events if event not in needed)
        yield Way(about(term, *needed), ("The rest already implies ", implied, "."))


@RESTATING.rule("subtraction", "Difference of cumulative probabilities", 10)
def _extreme(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Apply(
            "=", (Aggregate("max" | "min" as name) | Apply("max" | "min" as name), k) as sides
        ):
            weak, strict = ("<=", "<") if name == "max" else (">=", ">")
            if is_constant(k):
                yield Way(minus(about(term, Apply(weak, sides)), about(term, Apply(strict, sides))))


@RESTATING.rule("logic", "No way to happen", 40)
def _impossible(term: Measure, story: Story) -> Iterator[Way]:
    story.pay_the_engine(term.arguments, term.evidence)
    match story.solver.value(term):
        case 0:
            yield Way(ZERO, ("No possible outcome has ", term.arguments[0], "."))
        case 1:
            yield Way(ONE, ("No possible outcome has ", opposite(term.arguments[0]), "."))


@RESTATING.rule(BAYES, "Bayes' rule with equal priors", 15)
def _equal_priors(term: Measure, story: Story) -> Iterator[Way]:
    updates = updates_of(term, story)
    match [pin for event in events_of(term) for pin in story.pins(event)], updates:
        case [(Ref() as cause, value)], [(before, new)] if not story.graph.parents(cause):
            evidence = story.needed([cause], Evidence(given=before))
            cases = story.cases([cause], evidence)
            if (value,) not in cases or evidence:
                return
            if len({p for _, p in story.distribution([cause], evidence).outcomes if p}) > 1:
                return
            likelihoods = {case: chance(new, (*before, outcome([cause], case))) for case in cases}
            remark: Remark = (
                f"Every prior is 1/{len(cases)}, so the priors cancel: the posterior is this"
                " hypothesis's likelihood over the sum of all the likelihoods.",
            )
            roles = tuple(("a likelihood", one) for one in likelihoods.values())
            yield Way(over(likelihoods[value,], plus(likelihoods.values())), remark, roles=roles)


@REPORTS.rule(BAYES, "Bayes' rule, with the report's weights as likelihoods", 10)
def _weighed(term: Measure, story: Story) -> Iterator[Way]:
    *earlier, report = term.evidence.observed
    before, events = Evidence(tuple(earlier), term.evidence.given), events_of(term)
    possible = story.cases([report.subject], before)
    top, bottom = [], []
    for value, stated in report.likelihood or ():
        case, weight = outcome([report.subject], [value]), story.graph.settled(stated)
        if (value,) not in possible:
            continue
        bottom.append(times(chance_under([case], before), weight))
        happens = story.decided(events, (*before.given, case)) if evaluate(weight) else False
        if happens is not False:
            rest = [] if happens else [chance_under(events, before.and_given(case))]
            top.append(times(chance_under([case], before), weight, *rest))
    if possible:
        yield Way(over(plus(top), plus(bottom)))
