"""The named distributions of whole numbers."""

from bayeswork.model.families.declaration import (
    CHANCE,
    COUNT,
    POSITIVE,
    Declaration,
    Need,
    Parameter,
)

_P = Parameter("p", (CHANCE,), words="chance")
_P_OF_A_WAIT = _P._replace(
    needs=(CHANCE, POSITIVE._replace(mend="with no chance, the wait never ends"))
)
_TRIALS = Parameter("n", (COUNT,), also="trials", words="number of trials")
_OF_POPULATION = Need(
    "at most the population of {population}", "can exceed the population", high="population"
)
_MEAN_COUNT = Need("finite, and 0 or more", "can be below 0", low=0, mend="give the mean count")

COUNTS = (
    Declaration(
        "bernoulli",
        "Bernoulli",
        (_P,),
        support=("0", "1"),
        density="p^k * (1 - p)^(1 - k)",
        mean="p",
        variance="p * (1 - p)",
        in_scipy=lambda stats, p: stats.bernoulli(p),
        in_numpy=lambda random, p: random.random(len(p)) < p,
        also="ber bern",
        story="true with probability {p}",
    ),
    Declaration(
        "binomial",
        "binomial",
        (_TRIALS, _P),
        support=("0", "n"),
        density="C(n, k) * p^k * (1 - p)^(n - k)",
        mean="n * p",
        variance="n * p * (1 - p)",
        sum="binomial(count * n, p)",
        in_scipy=lambda stats, n, p: stats.binom(n, p),
        in_numpy=lambda random, n, p: random.binomial(n, p),
        also="B bin binom",
        story="the number of successes in {n} independent trials, each a success with "
        "probability {p}",
    ),
    Declaration(
        "hypergeometric",
        "hypergeometric",
        (
            Parameter("population", (COUNT,), also="N", letter="N"),
            Parameter(
                "successes", (COUNT, _OF_POPULATION), "K", words="number of successes", letter="K"
            ),
            Parameter("draws", (COUNT, _OF_POPULATION), "n", words="number of draws", letter="n"),
        ),
        support=("max(0, draws + successes - population)", "min(successes, draws)"),
        density="C(successes, k) * C(population - successes, draws - k) / C(population, draws)",
        mean="draws * (successes / population)",
        variance="draws * (successes / population) * (1 - successes / population)"
        " * ((population - draws) / (population - 1))",
        in_scipy=lambda stats, size, successes, draws: stats.hypergeom(size, successes, draws),
        in_numpy=lambda random, size, good, draws: random.hypergeometric(good, size - good, draws),
        story="the number of successes in {draws} draws without replacement from {population} "
        "items, of which {successes} are successes",
    ),
    Declaration(
        "geometric",
        "geometric",
        (_P_OF_A_WAIT,),
        support=("1", "inf"),
        density="(1 - p)^(k - 1) * p",
        mean="1 / p",
        variance="(1 - p) / p^2",
        sum="negative_binomial(count, p)",
        in_scipy=lambda stats, p: stats.geom(p),
        in_numpy=lambda random, p: random.geometric(p),
        also="geo geom",
        story="the number of trials up to and including the first success, each a success with "
        "probability {p}",
    ),
    Declaration(
        "negative_binomial",
        "negative binomial",
        (
            Parameter("successes", (COUNT, POSITIVE), "r", words="number of successes", letter="r"),
            _P_OF_A_WAIT,
        ),
        support=("successes", "inf"),
        density="C(k - 1, successes - 1) * p^successes * (1 - p)^(k - successes)",
        mean="successes / p",
        variance="successes * (1 - p) / p^2",
        sum="negative_binomial(count * successes, p)",
        in_scipy=lambda stats, successes, p: stats.nbinom(successes, p, loc=successes),
        in_numpy=lambda random, successes, p: successes + random.negative_binomial(successes, p),
        also="negativebinomial",
        ambiguous="nb negbin negbinom nbinom neg_binomial",
        reading="It counts all the trials, not only the failures.",
        story="the number of trials needed for {successes} successes, each trial a success with "
        "probability {p}",
    ),
    Declaration(
        "beta_binomial",
        "beta-binomial",
        (_TRIALS, Parameter("a", (POSITIVE,), "alpha"), Parameter("b", (POSITIVE,), "beta")),
        support=("0", "n"),
        density="C(n, k) * B(k + a, n - k + b) / B(a, b)",
        mean="n * a / (a + b)",
        variance="n * a * b * (a + b + n) / ((a + b)^2 * (a + b + 1))",
        in_scipy=lambda stats, n, a, b: stats.betabinom(n, a, b),
        in_numpy=lambda random, n, a, b: random.binomial(n, random.beta(a, b)),
        also="betabinomial betabinom",
    ),
    Declaration(
        "poisson",
        "Poisson",
        (Parameter("rate", (_MEAN_COUNT,), also="mean lambda", letter="λ"),),
        support=("0", "inf"),
        density="exp(-rate) * rate^k / factorial(k)",
        mean="rate",
        variance="rate",
        sum="poisson(count * rate)",
        in_scipy=lambda stats, rate: stats.poisson(rate),
        in_numpy=lambda random, rate: random.poisson(rate),
        also="po poi pois",
    ),
)
