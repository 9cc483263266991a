"""Rules that break a story's event into the cases, or the paths, in which it happens."""

import math
from collections import Counter
from collections.abc import Iterator

from bayeswork.explain.proofs.laws import LEFT_OUT, case_by_case
from bayeswork.explain.proofs.long_sums import LIKE_THE_REST, MOST_DOTTED, dotted, with_examples
from bayeswork.explain.proofs.rules import Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.terms import (
    MOST_TERMS,
    about,
    along,
    chance_under,
    events_of,
    outcome,
    over,
    path_to,
    plus,
    times,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Literal,
    Measure,
    Observation,
    Ref,
    conjuncts,
)
from bayeswork.model.laws import Listed

CASES = Rulebook[Story]()
_MOST_PATHS = 8
_MOST_OUTCOMES = 300
_MOST_DRAWS_IN_A_PATH = 6


@CASES.rule("total expectation", "One of the earlier draws, taken at random", 9, final=True)
def _passed_on(term: Measure, story: Story) -> Iterator[Way]:
    """As a parent passes on a gene: the urn holds only what some earlier draws were."""
    graph, given = story.graph, term.evidence.given
    known = story.known(given)
    match graph.pinned(term.arguments[0]):
        case Ref() as draw, value if isinstance(law := graph.law(draw, known), Listed):
            held = {
                key: weight and graph.within(draw, weight, known) for key, weight in law.entries
            }
        case _:
            return
    counts = [count for count in held.values() if isinstance(count, Aggregate)]
    is_alone = not graph.source(draw) and story.is_upstream(given, [draw])
    if len(counts) == len(held) and is_alone and (wanted := held.get(Literal(value))):
        match story.cases([plus(counts)], term.evidence):
            case [[total]]:
                remark = ("Its chance is the share that ", wanted, " has of the whole, on average.")
                yield Way(over(Measure("E", (wanted,), term.evidence), Literal(total)), remark)


@CASES.rule("addition", "Add the ways in which it can happen", 12)
def _paths(term: Measure, story: Story) -> Iterator[Way]:
    events, known = events_of(term), story.known(term.evidence.given)
    named = story.unknown(events, known)
    draws = story.behind(named, known)
    if len(draws) < 2 or (all(map(story.fixes_draws, events)) and set(named) == set(draws)):
        return
    if story.independent_parts(term)[1:]:
        return
    # A path starts at any cause that its draws share, so that each link is one that was given.
    causes = Counter(c for d in draws for c in story.unknown(story.graph.inputs(d, known), known))
    shared = story.behind((cause for cause, uses in causes.items() if uses > 1), known)
    draws = sorted({*draws, *shared}, key=story.graph.turn)
    if len(draws) > _MOST_DRAWS_IN_A_PATH:
        return
    sizes = (len(story.cases([draw], term.evidence)) or math.inf for draw in draws)
    happened = term.evidence.and_given(*events)
    if math.prod(sizes) > _MOST_OUTCOMES and (draws[2:] or not story.cases(draws[:1], happened)):
        return
    paths = [path_to(draws, values) for values in story.cases(draws, happened, _MOST_PATHS)]
    if paths:
        yield Way(plus(about(term, *path) for path in paths), surcharge=2 * (len(paths) > 1))
    # The overlapping ways of an "or" are better left to the addition rule.
    if paths[1:] and not any(isinstance(e, Apply) and e.operator == "or" for e in events):
        title = "Add the ways in which it can happen, multiplying along each"
        yield Way(plus(along(path, term.evidence) for path in paths), title=title, surcharge=4)


@CASES.rule("total probability", "Law of total probability", 20)
def _cases_that_matter(term: Measure, story: Story) -> Iterator[Way]:
    happened = term.evidence.and_given(*term.arguments)
    for subjects in story.pivots(term):
        every = story.cases(subjects, term.evidence)
        cases = story.cases(subjects, happened) if every else []
        if cases:
            paths = ([*conjuncts(outcome(subjects, values)), *term.arguments] for values in cases)
            yield Way(
                plus(along(path, term.evidence) for path in paths),
                (LEFT_OUT,) * (len(cases) < len(every)),
            )


@CASES.rule("total probability", "Law of total probability", 60)
def _many_cases(term: Measure, story: Story) -> Iterator[Way]:
    event, evidence = term.arguments[0], term.evidence
    for subjects in story.pivots(term):
        if subjects[1:] or len(story.cases(subjects, evidence, MOST_DOTTED)) <= MOST_TERMS:
            continue
        table = story.solver.bayes_table(subjects, evidence, [Observation(event)])
        rows = [row for row, product in enumerate(table.product) if product]
        cases = [outcome(subjects, table.hypotheses[row]) for row in rows]
        weights = dotted(subjects, evidence, cases, [table.prior[row] for row in rows], story)
        chances = with_examples(
            [chance_under([event], evidence.and_given(case)) for case in cases],
            [table.likelihood[row] or 0 for row in rows],
        )
        if cases:
            pattern = case_by_case(term, cases[0], story)
            yield Way(plus(map(times, weights, chances)), (LIKE_THE_REST,), pattern=pattern)
