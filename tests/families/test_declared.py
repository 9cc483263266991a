"""Every declared family against SciPy and against simulation, so that declaring one tests it."""

import math
import random
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy import stats

import bayeswork as bw
from bayeswork.api.loading import parse_problem
from bayeswork.engine.gamma import worked_out
from bayeswork.model.expressions import Literal, evaluate, number
from bayeswork.model.families import FAMILIES
from bayeswork.model.families.formulas import branch, filled
from bayeswork.model.numbers import from_float
from bayeswork.render import markdown
from bayeswork.render.worksheets.story import variable_blocks
from bayeswork.simulate.games import Game
from bayeswork.simulate.measures import estimate, watches_for
from bayeswork.simulate.run import play
from bayeswork.web.vocabulary import vocabulary

each_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
# SciPy works out the higher moments too, which may divide by 0.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:scipy")


def tried(parameter):
    if parameter.is_whole:
        return (-1, 3, 7, 12)
    is_chance = any(need.high == 1 for need in parameter.needs)
    return (-0.2, 0.3, 0.65, 1.2) if is_chance else (-1.5, 0.6, 2.5, 5.5)


@cache
def sorted_arguments(family):
    """Arguments that SciPy takes, in a fixed shuffle, and arguments that it does not."""
    every = list(product(*map(tried, family.parameters)))
    random.Random(family.name).shuffle(every)
    with np.errstate(all="ignore"):
        ends = family.in_scipy(stats, *np.array(every, dtype=float).T).support()[0]
    pairs = list(zip(every, np.isnan(ends), strict=True))
    return [a for a, is_bad in pairs if not is_bad], [a for a, is_bad in pairs if is_bad]


def law(family, arguments):
    return f"{family.name}({', '.join(map(str, arguments))})"


def height(family, twin):
    return twin.pmf if family.is_discrete else twin.pdf


def near(value):
    return pytest.approx(value, rel=1e-7, abs=1e-9)


def declared(family, text, arguments, **others):
    values = {k: from_float(float(v)) for k, v in (family.by_name(arguments) | others).items()}
    found = branch(text, values)
    literals = {name: Literal(value) for name, value in values.items()}
    return found and float(number(worked_out(filled(found, literals))))


@each_family
def test_its_formulas_are_scipys(family):
    for arguments in sorted_arguments(family)[0][:6]:
        twin = family.in_scipy(stats, *arguments)
        levels = np.array([0.2, 0.9])
        points = twin.ppf(levels)
        wanted = [
            *((end, {}, value) for end, value in zip(family.support, twin.support(), strict=True)),
            (family.mean, {}, twin.mean()),
            (family.variance, {}, twin.var()),
            *((family.density, {"x": x, "k": x}, height(family, twin)(x)) for x in points),
            *((family.above, {"x": x}, twin.sf(x)) for x in points),
            *((family.quantile, {"level": p}, x) for p, x in zip(levels, points, strict=True)),
        ]
        for text, others, value in wanted:
            found = declared(family, text, arguments, **others)
            assert found is None or found == near(value), (text, arguments)
        if (mode := declared(family, family.mode, arguments)) is not None:
            rivals = [*twin.ppf([0.01, 0.3, 0.7, 0.99]), mode - 1e-4, mode + 1e-4]
            assert twin.pdf(mode) >= twin.pdf(rivals).max()


@pytest.mark.parametrize("name", [name for name, family in FAMILIES.items() if family.sum])
def test_the_law_of_a_sum_is_that_of_added_draws(name):
    family = FAMILIES[name]
    summed, arguments = family.sum_of_draws, sorted_arguments(family)[0][0]
    values = {k: from_float(float(v)) for k, v in family.by_name(arguments).items()} | {"count": 3}
    one = family.in_scipy(stats, *arguments)
    three = FAMILIES[summed.operator].in_scipy(
        stats, *(float(evaluate(each, values)) for each in summed.operands)
    )
    plays = one.rvs((3, 4_000), random_state=1).sum(axis=0)
    points = three.ppf([0.1, 0.5, 0.9])
    assert (plays[:, None] <= points).mean(axis=0) == pytest.approx(three.cdf(points), abs=0.03)


@each_family
def test_arguments_that_scipy_refuses_are_refused(family):
    for arguments in sorted_arguments(family)[1][:4]:
        with pytest.raises(bw.BayesworkError, match=family.name) as refusal:
            bw.parse(f"x ~ {law(family, arguments)}").ask("E(x)")
        assert refusal.value.kind == "model"


def questions(family, arguments):
    """A story and SciPy's answers in it. Each is of `y`, which the engines know no formula for."""
    twin = family.in_scipy(stats, *arguments)
    low, high = (float(f"{x:.3g}") for x in twin.ppf([0.3, 0.8]))
    inside = twin.cdf(high) - twin.cdf(low - family.is_discrete)
    story = f"x ~ {law(family, arguments)}\ny = x + 0\ncut ~ {law(family, arguments)}"
    wanted = {f"P(y > {low})": twin.sf(low), "quantile(y, 77%)": twin.ppf(0.77)}
    if family.name != "bernoulli":
        story += f" within {low}..{high}"
        wanted[f"P(cut <= {low})"] = height(family, twin)(low) / inside * family.is_discrete
        middle = (low + high) // 2 if family.is_discrete else (low + high) / 2
        wanted[f"P(cut > {middle})"] = (twin.sf(middle) - twin.sf(high)) / inside
    if math.isfinite(twin.var()):
        wanted |= {"E(y)": twin.mean(), "Var(y)": twin.var(), "SD(x + 0)": twin.std()}
    return story, wanted


def assert_solved(family, arguments):
    story, wanted = questions(family, arguments)
    model = bw.parse(story)
    assert {question: float(model.ask(question)) for question in wanted} == near(wanted)


@each_family
def test_it_is_solved_as_scipy_has_it(family):
    assert_solved(family, sorted_arguments(family)[0][0])


@pytest.mark.slow
@each_family
def test_it_is_solved_for_other_arguments(family):
    for arguments in sorted_arguments(family)[0][1:5]:
        assert_solved(family, arguments)


@each_family
def test_its_plays_agree(family):
    story, wanted = questions(family, sorted_arguments(family)[0][0])
    problem = parse_problem("\n".join([story, *(q for q in wanted if q.startswith("P"))]))
    game, asked = Game(problem, answer=None), [question.ask.expr for question in problem.questions]
    tallies = play(game, [w for expr in asked for w in watches_for(game, expr)], 20_000, seed=1)
    for question, expr in zip(problem.questions, asked, strict=True):
        found = estimate(game, tallies, expr)
        assert abs(found.value - wanted[question.text]) <= found.high - found.low


@each_family
def test_it_is_a_likelihood_for_its_last_argument(family):
    """Of two values, which the discrete engine weighs, and of all between, which is an integral."""
    valid = sorted_arguments(family)[0]
    one, other = next((a, b) for a, b in product(valid, valid) if a[:-1] == b[:-1] and a < b)
    twins = [family.in_scipy(stats, *arguments) for arguments in (one, other)]
    seen = float(f"{twins[0].ppf(0.9):.3g}")
    story = f"x ~ {law(family, (*one[:-1], 't'))}\nobserve x = {seen}"

    def likelihood(t):
        return height(family, family.in_scipy(stats, *one[:-1], t))(seen)

    ends = np.array([one[-1], other[-1]])
    answer = bw.parse(f"t ~ choice({ends[0]}, {ends[1]})\n{story}").ask("E(t)")
    assert float(answer) == near(np.average(ends, weights=likelihood(ends)))
    if not family.parameters[-1].is_whole:
        nodes, weights = np.polynomial.legendre.leggauss(60)
        t = ends.mean() + np.ptp(ends) / 2 * nodes
        answer = bw.parse(f"t ~ uniform({ends[0]}, {ends[1]})\n{story}").ask("E(t)")
        assert float(answer) == near(np.average(t, weights=weights * likelihood(t)))


@pytest.mark.slow
@each_family
def test_it_is_a_prior(family):
    arguments = sorted_arguments(family)[0][0]
    twin = family.in_scipy(stats, *arguments)
    middle = round(twin.median(), 1)
    model = bw.parse(f"x ~ {law(family, arguments)}\ny ~ normal(x, 2)\nobserve y = {middle}")
    top, bottom = (twin.expect(lambda x, k=k: x**k * stats.norm.pdf(x, middle, 2)) for k in (1, 0))
    assert float(model.ask("E(x)")) == pytest.approx(top / bottom, rel=1e-5, abs=1e-7)


@each_family
def test_it_is_built_completed_and_put_in_words(family):
    arguments = sorted_arguments(family)[0][0]
    built = bw.build(bw.draw("x", getattr(bw, family.name)(**family.by_name(arguments))))
    variable = parse_problem(built.text).variables["x"]
    assert variable == parse_problem(f"x ~ {law(family, arguments)}").variables["x"]
    assert vocabulary()["functions"][family.name] == family.names
    sentence = markdown.write(list(variable_blocks(variable))).replace("\\", "")
    assert all(str(abs(argument)) in sentence for argument in arguments)


@each_family
def test_its_names_may_also_be_variables(family):
    for name in (family.name, *family.also.split(), *family.ambiguous.split()):
        assert bw.parse(f"{name} ~ choice(1, 2)\ny = {name} + 1").ask("E(y)") == 2.5


@pytest.mark.slow
@each_family
def test_its_work_and_figure_are_written_in_every_format(family, tmp_path):
    arguments = sorted_arguments(family)[0][0]
    twin = family.in_scipy(stats, *arguments)
    asked = ["P(x)", f"P(x + 0 <= {twin.ppf(0.6):.2f})", "median(x + 0)"]
    asked += ["E(x)", "Var(x)"] * math.isfinite(twin.var())
    model = bw.parse("\n".join([f"x ~ {law(family, arguments)}", *asked]))
    work = model.work()
    assert family.reading[1:20] in " ".join(str(work).split())
    assert "<math" in work.to_html()
    assert "$" in work.to_markdown()
    assert r"\begin" in work.to_latex()
    model.draw("bars(x)").save(tmp_path / "x.svg")
    assert "<path" in (tmp_path / "x.svg").read_text(encoding="utf-8")
