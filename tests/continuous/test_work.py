"""Each line of a derivation must be true as it stands, and where none can be there is none."""

import math

import pytest

import bayeswork as bw

CENSORED = "rate ~ gamma(2, 10); t[3] ~ exponential(rate); observe t[1] = 3, t[2] > 12; "
SAMPLE = "mu ~ normal(0, 1); x[4] ~ normal(mu, 1); "
CHAIN = "a ~ normal(0, 1); b ~ normal(a, 1); c ~ normal(b, 1); "
SQUARE = "X ~ uniform(-1, 2); Y = X^2; "
LAMPS = "T[4] ~ exponential(mean: 500); "
CLAIMS = "N ~ poisson(3); X[] ~ exponential(1/200); S = sum(X[1..N]); "
WEDGE = "x, y ~ density((x < y) * e^(-y), 0..inf, 0..inf); "


def work(problem):
    return " ".join(str(bw.parse(problem.replace("; ", "\n")).work()).split())


@pytest.mark.parametrize(
    ("problem", "line"),
    [
        (CENSORED + "E(t[2])", "× P(t[2] > 12 | rate) = (Π[i]"),
        (CENSORED + "E(t[2])", "× exp(-(rate × 12))"),
        (CENSORED + "E(t[2])", "f(t[2] | rate, data) × f(rate | data)"),
        (CENSORED + "E(t[3])", "f(t[3] | rate) × f(rate | data)"),
        (CENSORED + "E(sum(t))", "E(sum(t) | rate, data) × f(rate | data)"),
        (SAMPLE + "E(mu | x[1] in 1..2)", "= Φ(2 − mu) − Φ(1 − mu)"),
        (SAMPLE + "E(mu | all(x < 2))", "= Φ(2 − mu)^4"),
        (SAMPLE + "E(mu | x[1] > 1, x[1] < 2)", "= P(x[1] > 1, x[1] < 2 | mu)"),
        ("p ~ beta(1, 1); k ~ binomial(9, p); P(k = 8 | k > 6)", "P(k = 8 | p, data)"),
        (CHAIN + "E(c | b = 1)", "f(c | a, data)"),
        (CHAIN + "E(b | a = 1, c = 2)", "Prior times likelihood f(b) × f(data | b) ="),
        (SAMPLE + "E(mu | mean(x) = 1)", "(mean(x) | mu) ~ normal(mu, 1 / sqrt(4))"),
        (SAMPLE + "m = mean(x); E(mu | m = 1)", "f(data | mu) = f(m = 1 | mu)"),
        ("r ~ gamma(2, 1); x[4] ~ poisson(r); E(r | sum(x) = 3)", "~ poisson(4 × r)"),
        (SQUARE + "P(X > 0 | Y = 0.25)", "= ((1/3) / 1) / ((1/3) / 1 + (1/3) / 1)"),
        (SQUARE + "f(Y = 0.25)", "Y = 0.25 where X = -0.5 or X = 0.5"),
        (SQUARE + "f(Y = 2.25)", "= (1/3) / 3 = 1/9"),
        ("x ~ exponential(1/2); E(x)", "The last argument is the rate."),
        ("x ~ exponential(mean: 2); E(x)", "The scale is 2"),
        (LAMPS + "P(count(T > 600) >= 2)", "count(T > 600) ~ binomial(4, 0.3011942)"),
        (LAMPS + "E(max(T))", "P(max(T) ≤ t) = P(T[1] ≤ t)^4"),
        (CLAIMS + "E(S)", "E(S) = E(N) × E(X[1]) = 3 × 200"),
        (CLAIMS + "Var(S)", "= 3 × 40000 + 3 × 200^2"),
    ],
)
def test_line_is_written(problem, line):
    assert line in work(problem)


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (CENSORED + "E(rate)", "square brackets"),
        (SAMPLE + "E(mu | x[1] = 2, mean(x) = 1)", "The likelihood"),
        (SAMPLE + "y ~ normal(x[1], 1); E(mu | x[2] = 1, y = 2)", "The likelihood"),
        (SQUARE + "P(X > 0 | Y = 0.25)", "∫"),
        ("x[3] ~ uniform(0, 1); E(max(x) | sum(x) = 1)", "∫"),
        ("x[5] ~ normal(0, 1); P(count(x < 10) = 4)", "binomial"),
        ("x ~ normal(0, sqrt(2)); E(x)", "variance"),
        ("x ~ exponential(rate: 1/2); E(x)", "scale"),
    ],
)
def test_line_is_not_written(problem, words):
    assert words not in work(problem)


def test_a_long_random_sum_is_split_by_its_length():
    assert "= 1/2" in work("n ~ choice(1, 28); x[28] ~ normal(0, 1); P(sum(x[1..n]) > 0)")


def test_each_mean_is_derived_once():
    assert work(WEDGE + "Corr(x, y)").count("E(x) = ∫") == 1


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (WEDGE + "P(x | y = 3)", "uniform(0, 3)"),
        (WEDGE + "P(y | x = 2)", "exponential(1) within 2..∞"),
        ("x, y ~ density(8*x*y*(x < y), 0..1, 0..1); P(x + y < 1)", "1/6 ≈"),
        ("x, y ~ density(8*x*y*(x < y), 0..1, 0..1); P(y - x < 1/4)", "139/256"),
        (SQUARE + "P(X | Y = 0.25)", "the distribution"),
        ("x ~ normal(0, 1); median(x | x^2 = 2)", "≈ -1.414213562"),
    ],
)
def test_answer_is_in_its_plainest_form(problem, answer):
    assert f"Answer: {answer}" in work(problem)


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("c[i in 1..5] ~ normal(i, 1); P(sum(c) > 15)", 1 / 2),
        ("x[3] ~ density(2 * x, 0..1); n ~ choice(1, 2); Var(x[n])", 1 / 18),
        ("x[3] ~ density(x, 0..1); E(x[2])", 2 / 3),
        ("x[2] ~ uniform(0, 2); n ~ choice(1, 2); P(x[n] = 1 | x[2] = 1)", 1 / 2),
        ("x ~ normal(0, 1); E(exp(x) | x^2 = 1)", math.cosh(1)),
    ],
)
def test_unlike_repeats_random_indices_and_lone_points_have_a_report(tmp_path, problem, answer):
    model = bw.parse(problem.replace("; ", "\n"))
    model.report(tmp_path / "report.html")
    assert float(model.answers()[0].value) == pytest.approx(answer)
    assert "Answer" in (tmp_path / "report.html").read_text("utf-8")
