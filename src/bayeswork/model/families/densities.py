"""The named continuous distributions."""

import math

from bayeswork.model.families.declaration import (
    POSITIVE,
    Conversion,
    Declaration,
    Need,
    Parameter,
)

_ANYWHERE, _FROM_ZERO = ("-inf", "inf"), ("0", "inf")

_VARIANCE = Conversion(
    "variance", "sqrt(x)", "The variance is {}, so the standard deviation is its square root."
)
_RECIPROCAL = Conversion("scale", "1 / x", "The scale is {}, so the rate is 1 over that.")
_ABOVE_LOW = Need("above {low}", "can fail to lie above its lower end", "low", is_above_low=True)

_LOW = Parameter("low", also="a min", words="lower end")
_HIGH = Parameter("high", (_ABOVE_LOW,), also="b max", words="upper end")
_LOCATION = Parameter("location")
_SCALE = Parameter("scale", (POSITIVE,))
_SHAPE = Parameter("shape", (POSITIVE,))
_RATE = Parameter("rate", (POSITIVE,), conversion=_RECIPROCAL)
_DF = Parameter("df", (POSITIVE,), words="degrees of freedom")

DENSITIES = (
    Declaration(
        "uniform",
        "uniform",
        (_LOW, _HIGH),
        support=("low", "high"),
        density="1 / (high - low)",
        mean="(low + high) / 2",
        variance="(high - low)^2 / 12",
        quantile="low + level * (high - low)",
        in_scipy=lambda stats, low, high: stats.uniform(low, high - low),
        also="U unif",
        story="uniformly distributed between {low} and {high}",
    ),
    Declaration(
        "normal",
        "normal",
        (
            Parameter("mean", also="mu"),
            Parameter("sd", (POSITIVE,), "sigma", _VARIANCE, words="standard deviation"),
        ),
        support=_ANYWHERE,
        density="exp(-((x - mean)^2 / (2 * sd^2))) / (sd * sqrt(2 * pi))",
        mean="mean",
        variance="sd^2",
        mode="mean",
        in_scipy=lambda stats, mean, sd: stats.norm(mean, sd),
        also="norm gaussian",
        reading="The second argument is the standard deviation.",
    ),
    Declaration(
        "beta",
        "beta",
        (Parameter("a", (POSITIVE,), also="alpha"), Parameter("b", (POSITIVE,), also="beta")),
        support=("0", "1"),
        density="x^(a - 1) * (1 - x)^(b - 1) / B(a, b)",
        mean="a / (a + b)",
        variance="a * b / ((a + b)^2 * (a + b + 1))",
        mode="(a - 1) / (a + b - 2) if a >= 1 and b >= 1 and a + b > 2 else None",
        in_scipy=lambda stats, a, b: stats.beta(a, b),
    ),
    Declaration(
        "gamma",
        "gamma",
        (_SHAPE, _RATE),
        support=_FROM_ZERO,
        density="rate^shape * x^(shape - 1) * exp(-(rate * x)) / Γ(shape)",
        mean="shape / rate",
        variance="shape / rate^2",
        mode="(shape - 1) / rate if shape >= 1 else None",
        in_scipy=lambda stats, shape, rate: stats.gamma(shape, scale=1 / rate),
        reading="The last argument is the rate.",
    ),
    Declaration(
        "exponential",
        "exponential",
        (_RATE._replace(also="lambda", conversion=_RECIPROCAL._replace(words="scale mean")),),
        support=_FROM_ZERO,
        density="rate * exp(-(rate * x))",
        mean="1 / rate",
        variance="1 / rate^2",
        above="exp(-(rate * x))",
        quantile="-log(1 - level) / rate",
        in_scipy=lambda stats, rate: stats.expon(scale=1 / rate),
        reading="The last argument is the rate.",
    ),
    Declaration(
        "lognormal",
        "lognormal",
        (Parameter("mu"), Parameter("sigma", (POSITIVE,), conversion=_VARIANCE)),
        support=_FROM_ZERO,
        density="exp(-((log(x) - mu)^2 / (2 * sigma^2))) / (x * sigma * sqrt(2 * pi))",
        mean="exp(mu + sigma^2 / 2)",
        variance="(exp(sigma^2) - 1) * exp(2 * mu + sigma^2)",
        mode="exp(mu - sigma^2)",
        in_scipy=lambda stats, mu, sigma: stats.lognorm(sigma, scale=math.e**mu),
    ),
    Declaration(
        "student_t",
        "Student's t",
        (_DF, _LOCATION, _SCALE),
        support=_ANYWHERE,
        density="(1 + ((x - location) / scale)^2 / df)^(-((df + 1) / 2)) * Γ((df + 1) / 2)"
        " / (Γ(df / 2) * scale * sqrt(df * pi))",
        mean="location if df > 1 else None",
        variance="scale^2 * df / (df - 2) if df > 2 else None",
        mode="location",
        in_scipy=lambda stats, df, location, scale: stats.t(df, location, scale),
    ),
    Declaration(
        "cauchy",
        "Cauchy",
        (_LOCATION, _SCALE),
        support=_ANYWHERE,
        density="1 / (pi * scale * (1 + ((x - location) / scale)^2))",
        mode="location",
        in_scipy=lambda stats, location, scale: stats.cauchy(location, scale),
    ),
    Declaration(
        "pareto",
        "Pareto",
        (Parameter("minimum", (POSITIVE,), also="scale"), _SHAPE),
        support=("minimum", "inf"),
        density="shape * minimum^shape / x^(shape + 1)",
        mean="shape * minimum / (shape - 1) if shape > 1 else None",
        variance="shape * minimum^2 / ((shape - 1)^2 * (shape - 2)) if shape > 2 else None",
        mode="minimum",
        above="(minimum / x)^shape",
        quantile="minimum / (1 - level)^(1 / shape)",
        in_scipy=lambda stats, minimum, shape: stats.pareto(shape, scale=minimum),
    ),
)
