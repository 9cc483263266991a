"""Sums of independent draws, as the coefficients of a power of one polynomial."""

import math
from collections.abc import Mapping
from fractions import Fraction

from bayeswork.engine.story.budget import spend
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.weights import TABLE_BITS
from bayeswork.model import limits
from bayeswork.model.numbers import simplest


def sums_of_draws(kinds: Mapping[Row, int], draws: int) -> dict[Row, int] | None:
    """The weight of each sum of `draws` tuples, or None if the sums lie too far apart for this.

    Each tuple is packed into one exponent, a digit for each of its parts.

    >>> sums_of_draws({(1,): 1, (3,): 1}, 2)
    {(2,): 1, (4,): 2, (6,): 1}
    """
    columns = list(zip(*kinds, strict=True))
    lows = [min(column) for column in columns]
    steps = [_common_step(column) for column in columns]
    bases = [
        int((max(column) - low) / step) * draws + 1
        for column, low, step in zip(columns, lows, steps, strict=True)
    ]
    size = math.prod(bases)
    too_sparse = size > len(kinds) * math.comb(draws + len(kinds) - 1, draws)
    bits = size * draws * sum(kinds.values()).bit_length()
    if too_sparse or size * len(kinds) > limits.QUERY_STEPS or bits > 2 * TABLE_BITS:
        return None
    spend(size * len(kinds))
    places = [math.prod(bases[:j]) for j in range(len(bases))]
    digits = list(zip(lows, [simplest(step) for step in steps], places, bases, strict=True))
    terms = {
        sum(
            (part - low) // step * place
            for part, (low, step, place, _) in zip(kind, digits, strict=True)
        ): weight
        for kind, weight in kinds.items()
    }
    return {
        tuple(
            [
                simplest(draws * low + exponent // place % base * step)
                for low, step, place, base in digits
            ]
        ): weight
        for exponent, weight in _power(terms, draws).items()
    }


def _common_step(numbers: Row) -> Fraction:
    gaps = [Fraction(number - numbers[0]) for number in numbers]
    top = math.gcd(*(gap.numerator for gap in gaps))
    return Fraction(top or 1, math.lcm(*(gap.denominator for gap in gaps)))


def _power(terms: Mapping[int, int], n: int) -> dict[int, int]:
    """J. C. P. Miller's recurrence, which follows from P (Pⁿ)′ = n P′ Pⁿ."""
    lowest = min(terms)
    others = [
        (exponent - lowest, weight) for exponent, weight in terms.items() if exponent > lowest
    ]
    found = {0: terms[lowest] ** n}
    for k in range(1, (max(terms) - lowest) * n + 1):
        total = sum(
            [((n + 1) * j - k) * weight * found[k - j] for j, weight in others if k - j in found]
        )
        if total:
            found[k] = total // (k * terms[lowest])
    return {exponent + n * lowest: weight for exponent, weight in found.items()}
