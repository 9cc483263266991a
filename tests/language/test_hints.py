"""A hint that quotes the problem can be pasted back into it, and then gives the right number."""

from fractions import Fraction as F

import pytest

import bayeswork as bw

SONS = "carrier ~ bernoulli(1/2); son[4] ~ if carrier then choice(ill, well) else well; "
TOSSES = "p ~ choice(1/2, 1); t[] ~ {H: p, T: rest}; "
DIE = "die ~ choice(1..6); "
DICE = "d[2] ~ choice(1..6); "
SAMPLE = "X[5] ~ uniform(0, 1); "


def refusal(text):
    with pytest.raises(bw.BayesworkError) as caught:
        bw.parse(text).answers()
    return caught.value


def follow(problem, slip, hinted, expected):
    """The problem has `@` where the slip stands, and then where the hint's text does."""
    mend = refusal(problem.replace("@", slip)).mend
    assert all(line in mend for line in hinted.split("; ")), mend
    assert bw.parse(problem.replace("@", hinted)).answers()[-1].value == expected


@pytest.mark.parametrize(
    ("problem", "slip", "hinted", "expected"),
    [
        (SONS + "observe @; P(carrier)", "son[1..3] = well", "all(son[1..3] = well)", F(1, 9)),
        (SONS + "observe @; P(carrier)", "son = well", "all(son = well)", F(1, 17)),
        (SONS + "P(carrier | @)", "son[2..4] = well", "all(son[2..4] = well)", F(1, 9)),
        (SONS + "P(@ = ill)", "son[2..4]", "son[2]", F(1, 4)),
        (TOSSES + "observe @; P(p = 1)", "t = H", "all(t[1..3] = H)", F(8, 9)),
        (TOSSES + "observe @; P(p = 1)", "t = H, H", "t = [H, H]", F(4, 5)),
        (TOSSES + "observe @; P(p = 1)", "t[2..3] = (H, H)", "t[2..3] = [H, H]", F(4, 5)),
        (TOSSES + "P(@)", "T", "any(t[1..3] = T)", F(7, 16)),
        (TOSSES + "P(@)", "t = T", "any(t[1..3] = T)", F(7, 16)),
        (DICE + "P(@)", "d + 1 > 5", "all(d + 1 > 5)", F(1, 9)),
        ("d[i in 2..3] ~ choice(1..6); P(@ = 6)", "d", "d[2]", F(1, 6)),
        (SAMPLE + "P(@)", "median(X) < 0.3", "count(X < 0.3) >= 3", F(4077, 25000)),
        (SAMPLE + "P(@)", "median(X[1..3]) >= 0.9", "count(X[1..3] >= 0.9) >= 2", F(7, 250)),
        (SAMPLE + "@", "median(X)", "median(X[1])", F(1, 2)),
    ],
)
def test_a_hint_keeps_the_repeats_that_were_meant(problem, slip, hinted, expected):
    follow(problem, slip, hinted, expected)


def test_a_count_is_not_passed_off_as_the_median_of_an_even_sample():
    assert "both of the middle two" in refusal(SAMPLE + "P(median(X[1..4]) < 0.3)").mend


@pytest.mark.parametrize(
    ("slip", "hinted", "expected"),
    [
        ("density(c*x^3, 0..2)", "density(x^3, 0..2)", F(8, 5)),
        ("density(kx^3, 0..2)", "density(x^3, 0..2)", F(8, 5)),
        ("density(c(1 - x), 0..1)", "density((1 - x), 0..1)", F(1, 3)),
        ("density(cx(1 - x), 0..1)", "density(x * (1 - x), 0..1)", F(1, 2)),
        ("density(c/x^3, 1..inf)", "density(1 / x^3, 1..inf)", 2),
        ("density(k, 0..4)", "density(1, 0..4)", 2),
    ],
)
def test_the_constant_of_a_density_is_left_out(slip, hinted, expected):
    follow("X ~ @; E(X)", slip, hinted, expected)


@pytest.mark.parametrize(
    "slip", ["f(x) = c*x^3 for 0 < x < 2", "f(x) = cx^3, 0 <= x <= 2, 0 otherwise"]
)
def test_a_textbook_density_loses_its_constant(slip):
    follow("@; E(x)", slip, "x ~ density(x^3, 0..2)", F(8, 5))


@pytest.mark.parametrize("formula", ["c + x", "c*x + 1", "x^c", "c^x", "c*(x + c)", "c*exp(-c*x)"])
def test_a_letter_that_shapes_a_density_is_not_left_out(formula):
    assert "scaled" not in refusal(f"x ~ density({formula}, 0..1)").mend
    assert "scaled" not in refusal(f"f(x) = {formula} for 0 < x < 1").mend


def test_the_range_of_a_density_cannot_use_an_earlier_repeat():
    chain = "x[1] ~ uniform(0, 1); x[i in 2..3] ~ density(x, 0..x[i - 1]); E(x[2])"
    assert "name of its own" in refusal(chain).mend


@pytest.mark.parametrize(
    ("problem", "slip", "hinted", "expected"),
    [
        (
            "@; P(X = 2, Y = 3)",
            "X, Y ~ weights(x + 2y for x in 1..2 for y in 1..3)",
            "X ~ weights(sum(x + 2 * y for y in 1..3) for x in 1..2); "
            "Y ~ weights(X + 2 * y for y in 1..3)",
            F(8, 33),
        ),
        (
            "@; P(x = 2, y = 2)",
            "x, y ~ weights(x * y for x in 1..2, y in 1..x)",
            "x ~ weights(sum(x * y for y in 1..x) for x in 1..2); y ~ weights(x * y for y in 1..x)",
            F(4, 7),
        ),
        ("@", "sum(j for i in 1..2 for j in 1..i)", "sum(sum(j for j in 1..i) for i in 1..2)", 4),
        ("x, y ~ density(8 * @, 0..y, 0..1); E(y)", "xy", "x * y", F(4, 5)),
        ("x = 3; y = @ + 1; y", "2 x", "2 * x", 7),
        ("x = 4; y = @(x); y", "x sqrt", "x * sqrt", 8),
        ("@; P(count(r) = 2)", "r[2] ~ 0.3", "r[2] ~ bernoulli(0.3)", F(9, 100)),
        (DIE + "@", "e(die | die > 4)", "E(die | die > 4)", F(11, 2)),
        (DIE + "P(@)", "die != 1 or 2", "die not in {1, 2}", F(2, 3)),
        (DICE + "P(@)", "d[1] is at least 5", "d[1] >= 5", F(1, 3)),
        (DICE + "P(@)", "d[1] + d[2] between 2 and 3", "2 <= d[1] + d[2] <= 3", F(1, 12)),
        (DICE + "P(@)", "sum(d) is not between 3 and 12", "not (3 <= sum(d) <= 12)", F(1, 36)),
        (DIE + "P(@)", "die is not more than 2", "die <= 2", F(1, 3)),
        (DIE + "P(@)", "die no less than 2 * 3", "die >= 2 * 3", F(1, 6)),
        (DIE + "P(@)", "die less than or equal to 2", "die <= 2", F(1, 3)),
        (DIE + "@", "P(die = 6) | die > 4", "P(die = 6 | die > 4)", F(1, 2)),
        (DIE + "@", "P(die = 6) | P(die > 4)", "P(die = 6 | die > 4)", F(1, 2)),
        ("A, B, C ~ bernoulli(1/2); P(@)", "exactly one of A, B and C", "A + B + C = 1", F(3, 8)),
        ("x ~ choice(@); P(x = 2)", "2, 4, ..., 10", "2..10 step 2", F(1, 5)),
        ("x ~ choice(@); E(x)", "0.1, 0.2, ..., 0.9", "0.1..0.9 step 1/10", F(1, 2)),
        ("x ~ choice(@); E(x)", "1/4, 2/4, ..., 1", "1/4..1 step 1/4", F(5, 8)),
        ("x ~ @; E(x)", "d8", "choice(1..8)", F(9, 2)),
        ("@", "1 000 000", "1000000", 10**6),
        ("x ~ @; E(x)", "randint(1, 9)", "choice(1..9)", 5),
    ],
)
def test_a_hint_keeps_all_that_was_typed(problem, slip, hinted, expected):
    follow(problem, slip, hinted, expected)


def test_moments_alone_need_a_list_of_values():
    follow("@; E(X) = 50; Var(X) = 25; E(X^2)", "", "X in 0..100", 2525)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        (DIE + "y ~ choice(1..die); P(y | die)", True),
        (DIE + "y ~ normal(die, 1); P(y > 1 | die)", True),
        (DIE + "y ~ normal(die, 1); P(y | die)", False),
        (DIE + "y ~ choice(1..die); E(y | die)", False),
        ("x, y ~ density(x + y, 0..1, 0..1); E(y | x)", False),
        ("x, y ~ density(x + y, 0..1, 0..1); z = 2x; P(y > 0.5 | z)", False),
    ],
)
def test_each_is_offered_only_where_it_makes_a_table(text, offered):
    assert ("each" in refusal(text).mend) is offered
