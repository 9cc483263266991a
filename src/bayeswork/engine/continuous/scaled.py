"""Arrays of numbers held by their logarithms, with their errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from bayeswork.engine.continuous.special import Array

Floats: TypeAlias = Array | float

EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True, slots=True)
class Scaled:
    """`share` times e to the `log`, with `share` between -1 and 1.

    `error` and `spill` are in the same unit as `share`. The spill is the weight found where an
    integral's range runs out of floats, so it is large where that integral diverges.
    """

    log: Array
    share: Floats = 1.0
    error: Floats = 0.0
    spill: Floats = 0.0

    @property
    def fields(self) -> tuple[Floats, ...]:
        return self.log, self.share, self.error, self.spill

    def mapped(self, change: Callable[[Array], Array]) -> "Scaled":
        """The same with each array, and no constant, changed."""
        rest = (change(each) if isinstance(each, np.ndarray) else each for each in self.fields[1:])
        return Scaled(change(np.asarray(self.log)), *rest)

    def plain(self) -> Array:
        return np.asarray(np.exp(self.log) * self.share)


def as_scaled(value: "Array | Scaled") -> Scaled:
    return value if isinstance(value, Scaled) else Scaled(np.log(np.abs(value)), np.sign(value))


def as_plain(value: "Array | Scaled") -> Array:
    return value.plain() if isinstance(value, Scaled) else value


def scaled_product(parts: Sequence[Scaled], exponents: Sequence[float]) -> Scaled:
    """A factor of 0 wins over one that has no value, as it rules that case out."""
    logs = [part.log * k for part, k in zip(parts, exponents, strict=True)]
    log = reduce(np.add, logs)
    share: Floats = 1.0
    error: Floats = 0.0
    spill: Floats = 0.0
    for part, k in zip(parts, exponents, strict=True):
        share = share * part.share**k
        error, spill = error + abs(k) * part.error, spill + part.spill
    if np.isnan(log).any():
        log = np.where(reduce(np.logical_or, [each == -np.inf for each in logs]), -np.inf, log)
    return Scaled(log, share, error, spill)


def scaled_sum(parts: Sequence[Scaled]) -> Scaled:
    top = reduce(np.maximum, [part.log for part in parts])
    units = [np.fmax(np.exp(part.log - top), 0) for part in parts]
    whole = reduce(np.add, units)

    def averaged(fields: Sequence[Floats]) -> Floats:
        total = sum(_weighed(*pair) for pair in zip(units, fields, strict=True))
        return np.asarray(total / np.maximum(whole, 1)) if np.any(total) else 0.0

    _, *fields = zip(*(part.fields for part in parts), strict=True)
    return Scaled(top + np.log(whole), *map(averaged, fields))


def _weighed(unit: Array, field: Floats) -> Floats:
    """A unit of 0 wins over a field that has no value."""
    if isinstance(field, float):
        return field and np.asarray(unit * field)
    return np.where(unit > 0, unit * field, 0)
