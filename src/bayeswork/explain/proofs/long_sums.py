"""Sums too long to print whole, of which only the terms around the dots are proved."""

from collections.abc import Sequence

from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.world import OutOfReach
from bayeswork.explain.terms import MOST_TERMS, bits_in, chance_under, plus
from bayeswork.model.expressions import Evidence, Expr, Literal
from bayeswork.model.numbers import Number

# A sum written with dots still has every term worked out.
MOST_DOTTED = 200
_MOST_DOTTED_BITS = 500_000
LIKE_THE_REST = "The terms at the dots are found in the same way."


def sum_of(values: Sequence[Number], total: Number) -> Expr:
    """The values added, or only their total if they are too many or too long to add again."""
    is_short = len(values) <= MOST_DOTTED and sum(map(bits_in, values)) <= _MOST_DOTTED_BITS
    return plus(map(Literal, values)) if is_short else Literal(total)


def with_examples(terms: Sequence[Expr], values: Sequence[Number]) -> list[Expr]:
    """A column of a long sum: the terms that are printed are to be proved, and the rest are not."""
    if sum(map(bits_in, values)) > _MOST_DOTTED_BITS:
        raise OutOfReach
    is_printed = range(len(terms)) if len(terms) <= MOST_TERMS else (0, 1, len(terms) - 1)
    return [terms[at] if at in is_printed else Literal(value) for at, value in enumerate(values)]


def dotted(
    subjects: Sequence[Expr],
    evidence: Evidence,
    cases: Sequence[Expr],
    values: Sequence[Number],
    story: Story,
) -> list[Expr]:
    """The probabilities of many cases, which need no proof if a Bayes table has shown them."""
    terms = [chance_under([case], evidence) for case in cases]
    column = with_examples(terms, values)
    return list(map(Literal, values)) if story.is_tabled(subjects, evidence) else column
