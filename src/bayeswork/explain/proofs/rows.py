"""The one rule for a table of cases, which is to count its rows."""

from collections.abc import Iterator

from bayeswork.explain.proofs.rules import Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import Events
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import events_of, headcount, over
from bayeswork.model.expressions import Expr, Measure

ROWS = Rulebook[Story]()


def _rows(events: Events, story: Story) -> Expr:
    return story.graph.settled(headcount(events))


@ROWS.rule("counting", "Counting the rows", 1, of="P n", quiet=True)
def _row_count(term: Measure, story: Story) -> Iterator[Way]:
    given = term.evidence.given
    both = (*given, *events_of(term))
    aside = "Each probability is the rows that fit, over the rows that are possible."
    if term.name == "n":
        yield Way(_rows(both, story))
    else:
        pattern = to_math(over(headcount(both), headcount(given)), story.problem)
        yield Way(over(_rows(both, story), _rows(given, story)), pattern=pattern, aside=aside)
