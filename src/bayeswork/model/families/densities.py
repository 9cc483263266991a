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
_BETWEEN_ENDS = Need("from {low} to {high}", "can lie outside its ends", "low", "high")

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
        sum="normal(count * mean, sqrt(count) * sd)",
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
        sum="gamma(count * shape, rate)",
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
        sum="gamma(count, rate)",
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
        also="t",
    ),
    Declaration(
        "cauchy",
        "Cauchy",
        (_LOCATION, _SCALE),
        support=_ANYWHERE,
        density="1 / (pi * scale * (1 + ((x - location) / scale)^2))",
        mode="location",
        sum="cauchy(count * location, count * scale)",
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
    Declaration(
        "chi_squared",
        "chi-squared",
        (_DF,),
        support=_FROM_ZERO,
        density="x^(df / 2 - 1) * exp(-(x / 2)) / (2^(df / 2) * Γ(df / 2))",
        mean="df",
        variance="2 * df",
        mode="df - 2 if df >= 2 else None",
        sum="chi_squared(count * df)",
        in_scipy=lambda stats, df: stats.chi2(df),
        also="chi_square chisquared chisquare chisq chi2",
    ),
    Declaration(
        "fisher_f",
        "F",
        (
            Parameter("df1", (POSITIVE,), words="numerator degrees of freedom"),
            Parameter("df2", (POSITIVE,), words="denominator degrees of freedom"),
        ),
        support=_FROM_ZERO,
        density="(df1 / df2)^(df1 / 2) * x^(df1 / 2 - 1)"
        " / (B(df1 / 2, df2 / 2) * (1 + df1 * x / df2)^((df1 + df2) / 2))",
        mean="df2 / (df2 - 2) if df2 > 2 else None",
        variance="2 * df2^2 * (df1 + df2 - 2) / (df1 * (df2 - 2)^2 * (df2 - 4))"
        " if df2 > 4 else None",
        mode="(df1 - 2) * df2 / (df1 * (df2 + 2)) if df1 >= 2 else None",
        in_scipy=lambda stats, df1, df2: stats.f(df1, df2),
        also="F",
    ),
    Declaration(
        "weibull",
        "Weibull",
        (_SHAPE, _SCALE),
        support=_FROM_ZERO,
        density="shape / scale * (x / scale)^(shape - 1) * exp(-(x / scale)^shape)",
        mean="scale * Γ(1 + 1 / shape)",
        variance="scale^2 * (Γ(1 + 2 / shape) - Γ(1 + 1 / shape)^2)",
        mode="scale * (1 - 1 / shape)^(1 / shape) if shape >= 1 else None",
        above="exp(-(x / scale)^shape)",
        quantile="scale * (-log(1 - level))^(1 / shape)",
        in_scipy=lambda stats, shape, scale: stats.weibull_min(shape, scale=scale),
        reading="The arguments are the shape and then the scale.",
    ),
    Declaration(
        "laplace",
        "Laplace",
        (_LOCATION, _SCALE),
        support=_ANYWHERE,
        density="exp(-(abs(x - location) / scale)) / (2 * scale)",
        mean="location",
        variance="2 * scale^2",
        mode="location",
        above="exp(-((x - location) / scale)) / 2 if x >= location"
        " else 1 - exp((x - location) / scale) / 2",
        quantile="location + scale * log(2 * level) if level <= 1 / 2"
        " else location - scale * log(2 * (1 - level))",
        in_scipy=lambda stats, location, scale: stats.laplace(location, scale),
    ),
    Declaration(
        "logistic",
        "logistic",
        (_LOCATION, _SCALE),
        support=_ANYWHERE,
        density="exp(-((x - location) / scale)) / (scale * (1 + exp(-((x - location) / scale)))^2)",
        mean="location",
        variance="(pi * scale)^2 / 3",
        mode="location",
        above="1 / (1 + exp((x - location) / scale))",
        quantile="location + scale * log(level / (1 - level))",
        in_scipy=lambda stats, location, scale: stats.logistic(location, scale),
    ),
    Declaration(
        "triangular",
        "triangular",
        (_LOW, Parameter("peak", (_BETWEEN_ENDS,), also="mode c"), _HIGH),
        support=("low", "high"),
        density="2 * (x - low) / ((high - low) * (peak - low)) if x < peak or peak == high"
        " else 2 * (high - x) / ((high - low) * (high - peak))",
        mean="(low + peak + high) / 3",
        variance="((high - low)^2 - (peak - low) * (high - peak)) / 18",
        mode="peak",
        above="1 - (x - low)^2 / ((high - low) * (peak - low)) if x < peak or peak == high"
        " else (high - x)^2 / ((high - low) * (high - peak))",
        quantile="low + sqrt(level * (high - low) * (peak - low))"
        " if level * (high - low) <= peak - low"
        " else high - sqrt((1 - level) * (high - low) * (high - peak))",
        in_scipy=lambda stats, low, peak, high: stats.triang(
            (peak - low) / (high - low), low, high - low
        ),
        reading="The middle argument is the peak.",
    ),
)
