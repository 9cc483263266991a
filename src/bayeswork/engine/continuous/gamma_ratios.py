"""Ratios such as Γ(a + 3)/Γ(a), kept accurate where a is so large that their logarithms cancel."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from bayeswork.engine.continuous.spans import span
from bayeswork.engine.continuous.special import Array
from bayeswork.engine.continuous.terms import Call, Term, Total, combination, is_call, summands
from bayeswork.model.numbers import Exact

# From here on, these terms of Stirling's series are as good as floats.
_LARGE = 15
_STIRLING = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
# Below this, too little cancels to be worth the cost.
_VAST = 10_000


@lru_cache(maxsize=512)
def steadied(logarithm: Term) -> Term:
    """The same sum, with each log Γ(a + r) as a `gamma_ratio` where the log Γ(a) in them cancel."""
    ratios: dict[Term, dict[Term, Term]] = defaultdict(dict)
    balance: dict[Term, Exact] = defaultdict(int)
    for part, times in summands(logarithm):
        rows = part.rows if isinstance(part, Total) else None
        gamma = part.args[0] if rows else part
        if not is_call(gamma, "lgamma"):
            continue
        (argument,), held = gamma.args, part.unknowns
        a = combination(
            (each, k)
            for each, k in summands(argument)
            if each.unknowns <= held and not all(x.is_discrete for x in each.unknowns)
        )
        if span(a)[1] > _VAST:
            ratio = Call((a, argument - a), "gamma_ratio")
            ratios[a][part] = Total((ratio,), rows) if rows else ratio
            balance[a] += times * (sum(rows.times) if rows else 1)
    changes = {part: new for a in ratios if not balance[a] for part, new in ratios[a].items()}
    if not changes:
        return logarithm
    return combination((changes.get(part, part), times) for part, times in summands(logarithm))


def log_gamma_ratio(a: Array, r: Array) -> Array:
    """The logarithm of Γ(a + r)/Γ(a), or of Γ(a + r) alone if a is below 1.

    >>> round(float(np.exp(log_gamma_ratio(np.array(1e30), np.array(2.0)))) / 1e60, 12)
    1.0
    """
    a, r = np.broadcast_arrays(a, r)
    found, is_large = np.empty(a.shape), np.minimum(a, a + r) > _LARGE
    small = a[~is_large]
    found[~is_large] = gammaln(small + r[~is_large]) - gammaln(np.maximum(small, 1))
    a, r = a[is_large], r[is_large]
    leading = (a - 0.5) * np.log1p(r / a) + r * (np.log(a + r) - 1)
    found[is_large] = leading + _correction(a + r) - _correction(a)
    return found


def _correction(x: Array) -> Array:
    return np.asarray(np.polyval(_STIRLING, 1 / x / x) / x)
