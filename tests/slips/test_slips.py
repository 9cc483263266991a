from fractions import Fraction
from pathlib import Path

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import load_problem, parse_problem
from bayeswork.explain.slips import diagnose, verdict
from bayeswork.explain.slips.diagnosis import MISTAKES
from bayeswork.render.typesetting import plain_text

CLAIMS = Path(__file__).parents[1] / "problems" / "claims"
JARS = """jar ~ choice(Jar1, Jar2, Jar3)
gummy[2] ~ given jar without replacement:
    Jar1: urn(red: 30, green: 10, blue: 10)
    Jar2: urn(red: 20, green: 40)
    Jar3: urn(yellow: 35)
"""
TEST = "P(ill) = 1%\nP(pos | ill) = 80%\nP(pos | not ill) = 9.6%\n"
TEST_STORY = "ill ~ bernoulli(1%)\npos ~ bernoulli(if ill then 80% else 9.6%)\n"
MACHINES = """machine in {M1, M2, M3}
P(M1) = 0.5
P(M2) = 0.3
P(bad | M1) = 1%
P(bad | M2) = 2%
P(bad | M3) = 6%
"""
CLUB = "n(all) = 200\nn(member) = 45\nn(came) = 70\nn(member and came) = 25\n"
DICE = "a ~ choice(1..6)\nb ~ choice(1..6)\ntotal = a + b\n"
ROLLS = "die[4] ~ choice(1..6)\n"
CARDS = "card[2] ~ urn(ace: 4, king: 4, other: 44) without replacement\n"
BAG = "ball[3] ~ urn(red: 4, blue: 3, green: 2) with replacement\n"
BY_HAND = "one ~ urn(red: 5, blue: 3)\ntwo ~ urn(red: 5 - (one = red), blue: 3 - (one = blue))\n"
SHOTS = "hits ~ binomial(5, 0.3)\n"
WAIT = "tries ~ geometric(0.2)\n"
CHAIN = "wet[i in 1..3] ~ bernoulli(if i = 1 then 1 else if wet[i - 1] then 0.8 else 0.4)\n"
COINS = "coin ~ {fair: 3/4, bent: 1/4}\ntoss[] ~ if fair then choice(H, T) else {H: 0.9, T: 0.1}\n"
PRIZE = "x ~ {0: 0.5, 2: 0.3, 10: 0.2}\n"
REPORT = "road ~ {dry: 0.7, icy: 0.3}\nobserve road likelihood {dry: 0.1, icy: 0.6}\n"
MONTY = "car ~ choice(1..3)\nopened ~ weights((car != k) * (k != 1) for k in 1..3)\n"

# Each number is worked out as a learner who made the slip would work it out.
WRONG_ANSWERS = [
    (JARS + "check P(Jar1 | all(gummy = red)) = 81/106", "replacement"),
    (JARS + "observe gummy = [red, red]\ncheck 0.764 = P(Jar1)", "replacement"),
    (JARS + "observe gummy = [red, red]\ncheck P(Jar1) = 9/14", "observation-dropped"),
    (JARS + "observe gummy = [red, red]\ncheck P(Jar1) = 1/3", "evidence-ignored"),
    (JARS + "observe gummy = [red, red]\ncheck P(Jar1) = 30/50 * 29/49", "swapped"),
    (JARS + "observe gummy = [red, red]\ncheck P(Jar1) = 29/245", "not-normalised"),
    (JARS + "observe gummy = [red, red]\ncheck P(Jar1) = 9/14 * 29/49", "not-normalised"),
    (JARS + "check P(Jar1 | all(gummy = red)) = 9/14", "observation-dropped"),
    (JARS + "check P(all(gummy = red)) = (14/45)^2", "multiplied"),
    (JARS + "check P(gummy[1] = red) = 30/50 + 20/60", "unweighted"),
    (TEST + "check P(ill | pos) = 80%", "swapped"),
    (TEST + "check P(ill | pos) = 7.8", "percentage"),
    (TEST + "check P(ill | pos) = 7.7%", "truncated"),
    (TEST + "check P(ill | pos) = 0.008 / (0.008 + 0.99 * 0.904)", "wrong-likelihood"),
    (TEST + "check odds(ill | pos) = 0.8 / 0.096", "prior-ignored"),
    (TEST + "check odds(ill) = 99", "complement"),
    (TEST + "check odds(ill) = 1/100", "odds"),
    (TEST + "check P(ill and pos) = 0.8", "conditional-for-joint"),
    (TEST + "check P(pos) = 0.008", "one-branch"),
    (TEST + "answer = P(ill | pos)\ncheck answer = 0.893", "prior-ignored"),
    (TEST_STORY + "observe pos\ncheck P(ill) = 0.893", "prior-ignored"),
    (TEST_STORY + "check P(ill | pos) = 0.0842", "odds"),
    (MACHINES + "check P(M3 | bad) = 6/9", "prior-ignored"),
    (MACHINES + "check P(bad) = 3%", "prior-ignored"),
    (CLUB + "check n(member or came) = 115", "overlap"),
    (CLUB + "check n(not member and not came) = 85", "overlap"),
    (CLUB + "check P(member or came) = 65/200", "exactly-for-at-least"),
    (CLUB + "check P(member or came) = 25/200", "and-for-or"),
    (DICE + "check P(a = 1 | total > 5) = 6/26", "wrong-numerator"),
    (CLUB + "check P(member | came) = 20/130", "evidence-complement"),
    (CLUB + "check P(member) = 45", "count"),
    ("P(a) = 0.7\nP(b) = 0.6\ncheck P(a or b) = 1.3", "overlap"),
    (DICE + "check P(total = 7) = 3/36", "one-order"),
    (DICE + "check P(total = 7) = 1/11", "equally-likely"),
    (DICE + "check P(total > 9) = 10/36", "boundary"),
    (DICE + "check P(total = 7 or a = 2) = 12/36", "overlap"),
    (DICE + "check P(a = 6 or b = 6) = 35/36", "not-all-for-none"),
    (DICE + "check P(total = 7 or total = 11) = 1/18", "one-alternative"),
    (DICE + "check SD(total) = 3.416", "spreads-combined"),
    (DICE + "check Var(a - b) = 0", "spreads-combined"),
    (DICE + "check Var(3 * a + 1) = 8.75", "spreads-combined"),
    (DICE + "check Var(a) = 3.5", "sample-variance"),
    (DICE + "check E(a^2) = 12.25", "function-of-mean"),
    (DICE + "check P(a = 1) = 17/100", "rounded"),
    (ROLLS + "check P(count(die = 6) >= 1) = 4/6", "overlap"),
    (ROLLS + "check P(count(die = 6) = 2) = (1/6)^2 * (5/6)^2", "one-order"),
    (ROLLS + "check P(sum(die[1..3]) = 9) = 6/216", "one-order"),
    (ROLLS + "check P(count(die = 6) >= 2) = 150/1296", "exactly-for-at-least"),
    (CARDS + "check P(all(card = ace)) = 4/52 * 3/52", "half-replaced"),
    (CARDS + "check P(all(card = ace)) = 4/52 * 4/51", "half-replaced"),
    (CARDS + "check P(any(card = ace) and any(card = king)) = 4/52 * 4/51", "one-order"),
    (CARDS + "check P(card[1] = ace, card[2] = king) = 2 * 4/52 * 4/51", "every-order"),
    (CARDS + "check Var(count(card = ace)) = 2 * 1/13 * 12/13", "replacement"),
    (BAG + "check P(all(ball = red)) = 4/9 * 3/8 * 2/7", "replacement"),
    (BAG + "check P(distinct(ball) = 3) = 4/9 * 3/9 * 2/9", "one-order"),
    (SHOTS + "check P(hits = 2) = 0.0309", "one-order"),
    ("n ~ choice(2, 3)\nk ~ binomial(n, 1/2)\ncheck P(k = 1) = 3/16", "one-order"),
    (SHOTS + "check P(hits >= 1) = 0.168", "complement"),
    (SHOTS + "check P(hits >= 1) = 1.5", "overlap"),
    ("k ~ hypergeometric(20, 5, 3)\ncheck P(k = 0) = 27/64", "replacement"),
    (BY_HAND + "check P(one = red and two = red) = 25/64", "replacement"),
    (COINS + "observe toss = [H, H]\ncheck P(toss[3] = H) = 0.6", "evidence-ignored"),
    (COINS + "observe toss = [H, H]\ncheck P(bent) = 0.81 / 1.06", "prior-ignored"),
    (COINS + "observe toss = [H, H]\ncheck P(bent) = 0.25 * 0.81 / 0.6^2", "multiplied"),
    (
        JARS + "observe gummy[1] = red\ncheck P(gummy[2] = red) = (29/49 + 19/59) / 3",
        "stale-weights",
    ),
    (PRIZE + "check E(x) = 4", "equally-likely"),
    (PRIZE + "check Var(x) = 21.2", "mean-not-squared"),
    (PRIZE + "check Var(x) = 3.8", "variance-for-sd"),
    (PRIZE + "check median(x) = 2.6", "mean-for-median"),
    (REPORT + "check P(icy) = 0.18", "not-normalised"),
    (REPORT + "check P(icy) = 6/7", "prior-ignored"),
    (MONTY + "check P(car = 2 | opened = 3) = 1/2", "equally-likely"),
    ("kid[2] ~ choice(B, G)\ncheck P(all(kid = G) | any(kid = G)) = 1/2", "particular-one"),
    (SHOTS + "check P(hits = 2) = C(5, 2) * 0.7^2 * 0.3^3", "success-for-failure"),
    (SHOTS + "check P(hits = 2) = C(5, 2) * 0.3^2", "factor-left-out"),
    (SHOTS + "check P(hits <= 2) = 0.6689", "zero-left-out"),
    (SHOTS + "check P(hits >= 2) = 1 - 5 * 0.3 * 0.7^4", "zero-left-out"),
    (SHOTS + "check P(hits >= 2) = 0.8369", "wrong-tail"),
    (SHOTS + "check P(hits = 2) = 0.8369", "exactly-for-at-least"),
    (SHOTS + "check Var(hits) = 1.5", "mean-for-variance"),
    (WAIT + "check P(tries = 4) = 0.8^4 * 0.2", "failures-for-trials"),
    (WAIT + "check P(tries = 4) = 0.2^3 * 0.8", "success-for-failure"),
    ("calls ~ poisson(3)\ncheck P(calls = 2) = 0.448", "factor-left-out"),
    (CARDS + "check P(count(card = ace) = 1) = 4 / C(52, 2)", "factor-left-out"),
    (TEST + "check P(ill | pos) = 0.008 / (0.8 + 0.096)", "wrong-denominator"),
    (TEST + "check P(ill | pos) = 0.008 / (0.008 + 0.096)", "wrong-denominator"),
    (MACHINES + "check P(M3 | bad) = 0.06 / 0.023", "wrong-numerator"),
    (TEST + "check P(ill | pos) = 0.008 / (0.008 + 0.99 * 0.2)", "wrong-likelihood"),
    (CLUB + "check n(came and not member) = 70", "condition-dropped"),
    (CLUB + "check P(came and member) = 0", "exclusive"),
    (DICE + "check P(a = b) = 1/36", "one-alternative"),
    (ROLLS + "check Var(sum(die)) = 16 * 35/12", "spreads-combined"),
    (ROLLS + "check SD(mean(die)) = 0.427", "spreads-combined"),
    (PRIZE + "check Var(x + 3) = 17.44", "spreads-combined"),
    (PRIZE + "check E(x) = 2.6 / 3", "averaged-twice"),
    (PRIZE + "check E(2 * x + 3) = 5.2", "shift-dropped"),
    (PRIZE + "check E(x | x > 2) = 2", "not-normalised"),
    (CHAIN + "check P(wet[3]) = 0.8^2", "one-branch"),
]


def checked(text, work=False):
    solver = Solver(parse_problem(text))
    solution = solver.solve(solver.problem.questions[-1])
    return solution, diagnose(solver, solution, work=work)


@pytest.mark.parametrize(("text", "slip"), WRONG_ANSWERS, ids=lambda text: text.splitlines()[-1])
def test_the_slip_made_comes_first(text, slip):
    assert [found.id for found in checked(text)[1]][:1] == [slip]


def test_every_kind_of_slip_has_a_wrong_answer_above():
    assert {slip for _, slip in WRONG_ANSWERS} == {mistake.id for mistake in MISTAKES}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("and-and-or", "overlap multiplied swapped evidence-complement"),
        ("at-least-one-six", "overlap complement exactly-for-at-least"),
        ("diagnostic-test", "swapped prior-ignored not-normalised complement odds"),
        ("rounding", "truncated truncated rounded variance-for-sd"),
        ("two-draws", "replacement one-order evidence-ignored"),
        ("unequal-boxes", "prior-ignored prior-ignored not-normalised swapped"),
    ],
)
def test_the_noted_slips_are_diagnosed(name, expected):
    solver = Solver(load_problem(CLAIMS / f"{name}.bayes"))
    found = [diagnose(solver, solver.solve(question)) for question in solver.problem.questions]
    found = [[slip.id for slip in slips] for slips in found if slips]
    assert all(slip in ids for slip, ids in zip(expected.split(), found, strict=True))


def test_the_gummy_put_back_is_named_with_the_step_that_goes_astray():
    _, (slip,) = checked(JARS + "check P(Jar1 | all(gummy = red)) = 81/106", work=True)
    assert "you put the first gummy back" in plain_text(*slip.message)
    wrong, right = slip.work
    assert wrong.subject == right.subject
    assert wrong.value / right.value == Fraction(30, 50) / Fraction(29, 49)


def test_a_probability_claimed_to_be_0_is_not_called_rounded():
    assert checked(DICE + "check P(total = 12) = 0")[1] == ()


def test_the_manual_lists_every_slip():
    manual = (Path(__file__).parents[2] / "docs" / "checking.md").read_text(encoding="utf-8")
    assert [mistake.id for mistake in MISTAKES if f"`{mistake.id}`" not in manual] == []


def test_no_slip_is_said_to_be_none():
    solution, slips = checked(TEST + "check P(ill | pos) = 0.4321")
    assert slips == ()
    assert plain_text(*verdict(solution, slips)).startswith("No common slip gives 0.4321")


def test_several_slips_are_all_listed():
    solution, slips = checked(CARDS + "check P(all(card = ace)) = 1/169")
    assert [slip.id for slip in slips] == ["replacement", "multiplied"]
    assert "More than one" in plain_text(*verdict(solution, slips))


@pytest.mark.parametrize("claim", ["P(ill | pos) = 0.078", "P(ill | pos) > 1/2"])
def test_a_right_claim_or_an_inequality_has_no_slip(claim):
    solution, slips = checked(f"{TEST}check {claim}")
    assert slips == verdict(solution, slips) == ()
