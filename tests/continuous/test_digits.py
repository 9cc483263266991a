"""Integrals that floats make hard: each answer must lie within its own error of the true value.

The values are model-labelled, from closed forms or from mpmath at 25 digits or more.
"""

from decimal import Decimal

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.model.numbers import PRECISE, inexact

COUNT = "l ~ gamma(2, 0.05); n ~ poisson(l)"
CASES = [
    # Peaks between the nodes.
    (
        "x ~ normal(0,1); y ~ normal(0,1); r ~ normal(sqrt(x^2+y^2), 0.01); observe r = 2",
        "E(x^2)",
        "1.9997500449935008",
    ),
    (
        "x ~ uniform(0,10); y ~ normal((x-4)*(x-4.2)*(x-4.5), 0.00001); observe y = 0",
        "E(x)",
        "4.1999998611090642",
    ),
    ("l ~ uniform(0,2); k ~ poisson(l)", "E(1 + exp(300 - (k-60)^2))", "2.0016102629451601e+65"),
    (
        "g ~ bernoulli(1/2); x ~ if g then gamma(1e6, 1e4) else exponential(0.01)",
        "median(x)",
        "99.966255909398434",
    ),
    (
        "g ~ bernoulli(1/2); x ~ if g then gamma(1e6, 1e4) else exponential(0.01)",
        "mode(x)",
        "99.999899907786338",
    ),
    (
        "g ~ bernoulli(1/2); x ~ if g then beta(300000, 700000) else uniform(0,1)",
        "quantile(x, 10%)",
        "0.2",
    ),
    (
        "g ~ bernoulli(1/2); x ~ if g then lognormal(3, 0.0001) else exponential(0.01)",
        "mode(x)",
        "20.085536722330638",
    ),
    (
        "g ~ bernoulli(1/2); m ~ uniform(0,1); "
        "x ~ if g then normal(37 + m^2/1000, 0.0001) else exponential(0.01)",
        "quantile(x, 90%)",
        "160.94379124341004",
    ),
    (
        "m ~ uniform(0,100); g[6] ~ bernoulli(0.5); "
        "y[6] ~ if g then gamma(100000, 100000/m) else exponential(0.01); "
        "observe y = [10, 37, 37.1, 55, 80, 3]",
        "E(m)",
        "37.22360928946106",
    ),
    (
        "x ~ density(1 + 1000/(1 + exp(-1e5*(x - 0.377)))/(1 + exp(1e5*(x - 0.378))), 0..1)",
        "E(x)",
        "0.43875",
    ),
    ("x ~ density(1 + 1e3*exp(-1e6*(x^2 - 0.8*x + 0.16)), 0..1)", "E(x)", "0.43606913058889648"),
    ("x ~ density(1 + 1e4*exp(-1e8*(x - 0.377)^2), 0..1)", "E(x)", "0.42136503062434268"),
    ("z ~ density(1 + 1e4*exp(-1e16*(z - 0.377)^4), 0..1)", "E(z)", "0.42072859192395611"),
    ("x ~ cauchy(0,1); y ~ cauchy(0,1)", "f(x + y = 1e9)", "6.3661977236758134e-19"),
    ("x ~ cauchy(0,1); y ~ cauchy(0,1)", "E(sqrt(abs(x + y)))", "2.0"),
    # Roots that lie close together.
    (
        "x ~ uniform(0,1); y ~ uniform(0,1)",
        "P(exp(x-0.3) - x + exp(y - 0.7) - y < 1.0001)",
        "0.00062832376672025892",
    ),
    ("x ~ normal(0,1)", "P(x^3 - 3*x > 1.9999999)", "0.022838487764824237"),
    ("u ~ uniform(0,3)", "P(u*exp(-u) > 0.36787)", "0.0047762530431771771"),
    ("u ~ uniform(0,3)", "f(u*exp(-u) = 0.36787)", "252.95208237414308"),
    ("p ~ uniform(0,1)", "P(-p*log(p) - (1-p)*log(1-p) > 0.69314)", "0.0037896022900772194"),
    # Rounding that matters.
    ("x ~ normal(0,1)", "P(x^2 in 2..2.000001)", "1.0377683543883268e-7"),
    ("x ~ normal(0,1)", "P(abs(x - sqrt(2)) < 1e-10)", "2.935253263474798e-11"),
    ("u ~ uniform(0,3)", "E((1 - exp(-u))/u^1.5)", "0.79899443314451691"),
    ("x ~ normal(1e15, 1)", "P(x > 1e15 + 1)", "0.15865525393145705"),
    ("w ~ gamma(1e10, 1)", "P(w > 1e10)", "0.49999867019239866"),
    ("x ~ normal(0,1)", "P(x > 1e6)", "9.4405270346321143e-217147240959"),
    (
        "p ~ beta(2,2); k ~ binomial(1e9, p); observe k = 500040000",
        "P(p < 1/2)",
        "0.0057060182361971734",
    ),
    # Tails.
    ("v ~ density(v^2 * exp(-v^2 / 2), 0..inf)", "P(v > 1e-400)", "1"),
    ("u ~ student_t(1.05,0,1)", "E(abs(u))", "13.493526722668457"),
    ("t ~ student_t(2.01, 0, 1)", "E(t^2 | t > 0)", "201.0"),
    ("x ~ pareto(1, 1.01)", "E(sqrt(1 + x^2))", "101.22705633145976"),
    ("y ~ normal(10,1)", "E(1/y | y > 1)", "0.10103161564918599"),
    ("x ~ normal(0,1)", "E((exp(x) - 1)/x)", "1.1949576619102276"),
    ("w ~ lognormal(0, 30)", "mode(w | w < 1)", "1.3644772123656828e-391"),
    # Series whose terms are 0 for a while. Here P(n) = (n + 1) (20/21)^n / 441.
    (COUNT, "P(n != 31)", "0.98401019683190269"),
    (COUNT, "E((n - 31)^2/(n + 1))", "25.761904761904762"),
    (COUNT, "P((n - 5)*(n - 70) > 0)", "0.16704866536177806"),
    (COUNT, "P(exp(n/10) + 30 > 10*n)", "0.19237312988697748"),
    (COUNT, "P(n mod 100 < 5)", "0.038108769431110092"),
    (COUNT, "E(n mod 31)", "14.648061491396009"),
    (COUNT, "P(sqrt(n) = floor(sqrt(n)))", "0.10346644399898354"),
    # Ties between counts.
    (COUNT, "P(n mod 3 != 1)", "0.6664153231106312"),
    (
        "l ~ uniform(1,50); n ~ poisson(l); k ~ binomial(n, 0.3)",
        "P(k/(n + 1) = 1/3)",
        "0.058066949051832961",
    ),
    # Gamma functions that cancel far out in a heavy tail.
    (
        "c ~ pareto(1, 1.5); y[12] ~ beta_binomial(20, c/4, 3*c/4); "
        "observe y = [3, 8, 5, 1, 0, 2, 7, 4, 4, 9, 6, 11]",
        "E(c)",
        "6.63132555668325",
    ),
    (
        "v ~ pareto(1,1); y[3] ~ student_t(v,0,1); observe y = [0.3,-1.9,4.2]",
        "E(log(v))",
        "0.55110371644507939",
    ),
    # Many repeats.
    ("e[50] ~ uniform(-1/2,1/2)", "P(abs(sum(e)) > 3)", "0.1419830883774408"),
    ("u[1000] ~ uniform(0,1)", "P(sum(u) < 2)", "2.6628790558154747e-2267"),
    ("x[5] ~ normal(0,1)", "E(sum(abs(x)))", "3.9894228040143268"),
    ("x[25] ~ normal(0,1)", "P(max(abs(x)) > 3)", "0.065352828071937848"),
    ("x[25] ~ normal(0,1)", "E(min(x^2))", "0.00451062496711636"),
    ("m ~ uniform(0,1); x[6] ~ normal(m,1)", "E(m | max(abs(x)) = 2)", "0.52263835646557531"),
    # Formulas.
    ("x ~ density(floor(x) + 1, 0..3)", "E(x)", "1.8333333333333333"),
    ("x ~ normal(0,1)", "P((x+1)^2 = x^2 + 2*x + 1)", "1.0"),
    ("x ~ normal(0,1)", "P(sqrt(x^2) = x)", "0.5"),
    ("p ~ uniform(0,1)", "E((1+p)^5000)", "5.6487383808815278e+1501"),
]


@pytest.mark.parametrize(("story", "question", "truth"), CASES, ids=[case[1] for case in CASES])
def test_the_error_bound_holds_and_leaves_seven_digits(story, question, truth):
    problem = parse_problem("\n".join([*story.split("; "), question]))
    found = inexact(Solver(problem).solve(problem.questions[0]).result.value)
    miss, error = (
        abs(PRECISE.divide(each, Decimal(truth)))
        for each in (PRECISE.subtract(found.value, Decimal(truth)), found.error)
    )
    assert miss <= error + Decimal("1e-16")
    assert error < Decimal("1e-7")
