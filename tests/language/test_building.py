"""Python objects state the same problems as text does."""

from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest

from bayeswork import BayesworkError
from bayeswork.api import building as b
from bayeswork.api.loading import parse_problem, script_of
from bayeswork.model.expressions import evaluate


def assert_states(parts, text, folder=None):
    script = script_of(parts, folder)
    typed = parse_problem(text, folder)
    for built in (script.problem, parse_problem(script.text, folder)):
        assert built.variables == typed.variables
        assert built.decisions == typed.decisions
        assert built.observations == typed.observations
        assert [q.ask for q in built.questions] == [q.ask for q in typed.questions]
        assert len(built.outline) == len(typed.outline)
    return script.problem, typed


def test_story():
    jar = b.draw("jar", {"Jar1": 0.25, "Jar2": b.REST})
    contents = b.given(jar, {"Jar1": b.urn(red=3, green=1)}, otherwise=b.urn({"red": 2}))
    gummy = b.draw("gummy", contents, 2, replacement=False)
    parts = [
        b.prose("Two jars."),
        b.P(gummy[1], each=jar),
        b.observe(gummy == ["red"]),
        b.observe_likelihood(jar, {"Jar1": 4, "Jar2": 1}),
        1 - b.P((gummy[b.span(1, 2)] == "red").count() >= 2, given=[jar.isin(["Jar1"])]),
        b.check(b.odds("Jar1") > 1),
        b.show("tree", jar, gummy),
    ]
    text = """> Two jars.
        jar ~ {Jar1: 0.25, Jar2: rest}
        gummy[2] ~ given jar without replacement:
            Jar1: urn(red: 3, green: 1)
            else: urn(red: 2)
        P(gummy[1] | each jar)
        observe gummy = [red]
        observe jar likelihood {Jar1: 4, Jar2: 1}
        1 - P(count(gummy[1..2] = red) >= 2 | jar in {Jar1})
        check odds(Jar1) > 1
        show tree(jar, gummy)"""
    assert_states(parts, text)


def test_facts():
    a, c = b.names("A", "C")
    machine = b.declare("machine", ["M1", "M2"])
    parts = [
        b.n() == 200,
        b.P(a & ~c, given=machine == "M1") <= 0.3,
        b.assume(b.independent(a, c, each=machine)),
        b.P(b.either(a, c)),
    ]
    text = """n(all) = 200
        machine in {M1, M2}
        P(A and not C | machine = M1) <= 0.3
        assume independent(A, C | each machine)
        P(A or C)"""
    built, typed = assert_states(parts, text)
    assert built.base == typed.base


def test_indices_densities_and_decisions():
    i, x, y = b.names("i", "x", "y")
    p = b.define("p", 0.1)
    size = b.draw("size", b.weights((1 / i).over(i, range(1, 10))).within(2, 5))
    law = b.when(i == 1, b.bernoulli(p), b.bernoulli(b.when(b.name("wet")[i - 1], 0.7, 0.3)))
    wet = b.draw("wet", law, 3, index=i)
    x, y = b.draw_jointly(["x", "y"], b.density(x + y, b.span(0, 1), b.span(0, 1)))
    noise = b.draw("noise", b.normal(x, variance=size), ...)
    trip = b.decide("trip", loss={"go": 5 * wet.sum(), "stay": 4})
    parts = [size, wet, y, noise, b.vary(p, [0.1, 0.2]), b.require(p < 1), b.f(noise[1] == -0.5)]
    parts += [b.strategy(trip, {wet[1]: 2}), b.value([wet[1], size], trip), b.loss(trip, "go")]
    text = """p = 0.1
        size ~ weights(1/i for i in 1..9) within 2..5
        wet[i in 1..3] ~ if i = 1 then bernoulli(p) else bernoulli(if wet[i - 1] then 0.7 else 0.3)
        x, y ~ density(x + y, 0..1, 0..1)
        noise[] ~ normal(x, variance: size)
        decide trip by loss:
            go: 5 * sum(wet)
            stay: 4
        f(noise[1] = -0.5)
        strategy(trip, wet[1]: 2)
        value({wet[1], size}, trip)
        loss(trip, go)"""
    assert_states(parts, text)


def test_tables(tmp_path):
    (tmp_path / "t.csv").write_text("side,k\nH,1\nT,2\n")
    toss = b.draw("toss", b.choice("H", "T"), ...)
    parts = [b.cases("t.csv", weight="k"), b.observe_from(toss, "t.csv", "side")]
    text = (
        'cases "t.csv" weight "k"\ntoss[] ~ choice(H, T)\nobserve toss from "t.csv" column "side"'
    )
    built, typed = assert_states(parts, text, tmp_path)
    assert built.base == typed.base


@pytest.mark.parametrize(
    "word", ["true", "1", "Jar₁", "else", 'a "b" `c` \\', "observe", "# x", "²"]
)
def test_awkward_names_and_labels_are_printed_faithfully(word):
    variable = b.draw(word, b.choice(word, "other"))
    printed = script_of([b.draw("y", b.given(variable, {word: 1}, otherwise=2))]).text
    assert parse_problem(printed).variables[word].values == (word, "other")


@pytest.mark.parametrize(
    ("number", "meant"),
    [
        (1 - 0.9, F(1, 10)),
        (-1 / 3, F(-1, 3)),
        (1e-20, F(1, 10**20)),
        (np.float32(0.1), F(1, 10)),
        (np.int64(7), 7),
        (np.True_, True),
        (Decimal("0.25"), F(1, 4)),
    ],
)
def test_numbers_mean_what_they_look_like(number, meant):
    assert evaluate(script_of([b.define("c", number)]).problem.constants["c"]) == meant


def test_a_long_sum_stays_shallow():
    total = b.define("total", sum(b.draw(f"x{at}", b.bernoulli(0.5)) for at in range(500)))
    assert len(script_of([total]).problem.variables["total"].law.value.operands) == 501


def test_slips_of_python():
    die = b.draw("die", b.choice(range(1, 7)))
    for slip in (lambda: die > 1 and die < 3, lambda: not die, lambda: 1 < die < 3):
        with pytest.raises(BayesworkError, match=r"&.*\|.*~"):
            slip()
    for slip in (
        lambda: die + float("nan"),
        lambda: die[1:2],
        lambda: sum(die),
        lambda: die + None,
    ):
        with pytest.raises(BayesworkError):
            slip()
    with pytest.warns(UserWarning, match="given="):
        b.P(b.name("ill") | b.name("positive"))
    with pytest.raises(BayesworkError, match="twice"):
        script_of([b.observe(die > 2), b.observe(die > 2)])
    with pytest.raises(BayesworkError, match="not in this model"):
        script_of([]).question(b.E(die))


def test_functions_that_stand_for_a_formula():
    x, y = b.draw("x", b.choice(range(1, 7))), b.draw("y", b.choice(range(1, 7)))
    parts = [
        b.Cov(x, x + y, given=y > 2),
        b.Corr(x, x + y),
        b.E(b.ceil(x / 2) + b.nPr(x, 2) + b.log2(x) + b.log10(y)),
    ]
    text = """x ~ choice(1..6)
        y ~ choice(1..6)
        Cov(x, x + y | y > 2)
        Corr(x, x + y)
        E(ceil(x / 2) + nPr(x, 2) + log2(x) + log10(y))"""
    assert_states(parts, text)
