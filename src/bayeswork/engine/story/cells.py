"""How many draws fall in each of some cells: each count given the draws that are left."""

import math
import operator
from collections.abc import Sequence
from functools import partial

from bayeswork.engine.story.breaks import Breaks
from bayeswork.engine.story.budget import spend
from bayeswork.engine.story.chances import Chances, Finite
from bayeswork.engine.story.graph import EACH, Graph, Term, known
from bayeswork.engine.story.lumps import UndecidedError
from bayeswork.engine.story.weights import Spread
from bayeswork.model.errors import BayesworkError


def cell_sizes(law: Term, breaks: Breaks, events: Sequence[Term]) -> list[int] | None:
    """The weight of each event in `EACH`, and last of none, unless two can happen together."""
    sizes = [0] * (len(events) + 1)
    try:
        values = law.constant.spread(0, breaks)
        spend(2 * len(values.weights) * len(events))
        for value, weight in values.weights.items():
            cells = [j for j, event in enumerate(events) if event.formula({EACH: value})]
            if len(cells) > 1 or not values.exact:
                return None
            sizes[cells[0] if cells else -1] += weight
    except (BayesworkError, UndecidedError):
        return None
    return sizes


def counts_in_cells(
    graph: Graph, sizes: Sequence[int], draws: int, replaced: bool, stage: int
) -> list[Term]:
    """The count in each cell but the last."""
    counts, left, later = [], known(draws), sum(sizes)
    for size in sizes[:-1]:
        later -= size
        chances = graph.call(partial(_count_in, size, later, replaced), left)
        counts.append(graph.add("draw", chances, stage))
        left = graph.add("derive", graph.call(operator.sub, left, counts[-1]))
    return counts


def _count_in(size: int, others: int, replaced: bool, draws: int) -> Chances:
    """A binomial count, or without replacement a hypergeometric one.

    >>> _count_in(1, 2, True, draws=2).listed(0).weights
    {0: 4, 1: 4, 2: 1}
    """
    spend(draws * (1 + draws * (size + others).bit_length() // 1_000))
    sequences = pow if replaced else math.perm
    ways = (
        (k, math.comb(draws, k) * sequences(size, k) * sequences(others, draws - k))
        for k in range(draws + 1)
    )
    return Finite(Spread({k: n for k, n in ways if n}, sequences(size + others, draws)))
