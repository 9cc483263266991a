"""The density of a sum of uniforms, whose formula is an alternating sum too long for floats."""

import numpy as np

from bayeswork.engine.continuous.special import Array

# In standard deviations of the tilted sum. They give 15 digits from 31 uniforms on.
_STEP, _NODES = 0.35, 64
_NEWTON_STEPS = 5
# Below this the formulas for the mean and variance cancel.
_LEAST_TILT = 1e-3


def log_density_per_term(x: Array, n: Array) -> Array:
    """1 + log f(x) / n, for the sum of n uniforms on 0..1, with x at most n/2.

    The density is tilted until its mean is x, and its characteristic function is then inverted
    by the trapezoid rule, so nothing cancels even far out in a tail.

    >>> round(float(log_density_per_term(np.array(1.0), np.array(40.0))), 10)  # f(1) = 1/39!
    -1.6657940065
    """
    mean, n = (each[..., None] for each in np.broadcast_arrays(x / n, n))
    # Any tilt gives the same density, so one that is only near the best will do.
    tilt = np.maximum(1 / mean - 1 / (1 - mean), _LEAST_TILT)
    for _ in range(_NEWTON_STEPS):
        tilt = np.maximum(tilt + (_mean(tilt) - mean) / _variance(tilt), _LEAST_TILT)
    step = _STEP / np.sqrt(n * _variance(tilt))
    z = tilt + 1j * step * np.arange(_NODES)
    logs = np.log(-np.expm1(-z) / z) + z * mean
    top = logs[..., :1].real
    area = (np.exp(n * (logs - top)).real.sum(axis=-1, keepdims=True) - 0.5) * step / np.pi
    return np.asarray(1 + top + np.log(area) / n)[..., 0]


def _mean(tilt: Array) -> Array:
    return np.asarray(1 / tilt - 1 / np.expm1(tilt))


def _variance(tilt: Array) -> Array:
    return np.asarray(1 / tilt**2 - 1 / (2 * np.sinh(tilt / 2)) ** 2)
