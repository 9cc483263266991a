"""A slip gets its kind, its place and the right spelling, and never a number."""

import pytest

from bayeswork import BayesworkError
from bayeswork.api.loading import parse_problem, parse_script

DIE = "die ~ choice(1..6)\n"
FACTS = "P(A) = 0.3\nP(B) = 0.4\n"
URN = "ball[3] ~ urn(red: 3, blue: 2) without replacement\n"
JAR = "jar ~ choice(J1, J2)\n"
DECISION = DIE + "decide d by loss:\n  stay: die\n  go: 3\n"


def refusal(text):
    with pytest.raises(BayesworkError) as caught:
        parse_problem(text)
    return caught.value


@pytest.mark.parametrize(
    ("text", "kind", "caret", "words"),
    [
        ("colour ~ choice(red, blue)\nP(colour = rde)", "name", "rde", 'did you mean "red"?'),
        (FACTS + "P(AB)", "name", "AB", '"A and B"'),
        ("P[A] = 0.3", "syntax", "P[A]", "round brackets"),
        (FACTS + "P(A + B)", "model", "A + B", "A or B"),
        (FACTS + "P(A / B)", "model", "A / B", "A | B"),
        ("P(rain) = 30", "contradiction", "P(rain) = 30", "30%"),
        (FACTS + "P(A => B)", "syntax", "=>", ">="),
        (FACTS + "P(A; B)", "syntax", ";", "commas"),
        (FACTS + "P(B | A-)", "name", "A-", "not A for A-"),
        (JAR + "P(gold | jar = J1) = 1", "model", "P(gold | jar = J1) = 1", "given jar:"),
        ("c ~ choice(H, T)\nx ~ choice(2H, 1H)", "name", "H", '"2H" in quotes'),
        ("x ~ NB(3, 0.2)", "name", "NB(3, 0.2)", "all the trials"),
        ("x = 1, 2, 3", "syntax", ",", "one statement"),
        ("x[2] ~ choice(1, 2)\nx[i in 3..4] = 1", "name", "x[i in 3..4]", "new name"),
        ("x[1] ~ choice(1, 2)\nx[i in 3..4] = 1", "name", "x[i in 3..4]", "new name"),
        (FACTS + "P(A | B | A)", "syntax", "|", "once"),
        (FACTS + "P(A) / P(B)P(A)", "syntax", "P", "add brackets"),
        (FACTS + "P(B | Ā) = 0.2", "name", "Ā", "not A"),
        (FACTS + "c = 2\nP(A^c)", "name", "A^c", "not A"),
        (FACTS + "P(A = yes)", "name", "yes", "true or false"),
        (FACTS + "P(A) != 0.5", "unsupported", "P(A) != 0.5", "<="),
        ("P(test = positive) = 0.9", "name", "test", "test in {positive, ...}"),
        ("P(ex-smoker) = 0.9", "model", "ex-smoker", "ex_smoker"),
        ("p = 1½", "syntax", "½", "(1 + 1/2)"),
        (JAR + "P(J1) = 0.5", "model", "J1", "check"),
        ("x ~ {a: 1, b: 0}\nP(a) = 0.5", "model", "a", "check"),
        ("x ~ {red 0.3}", "syntax", "0.3", "red: 0.3"),
        ("x ~ {red, blue}", "syntax", "{red, blue}", "choice(red, blue)"),
        ("x ~ {a: rest, b: 0.5}", "model", "rest", "last"),
        ("x ~ {0.5: 0.5, 1/2: 0.5}", "model", "1/2", "twice"),
        ("x ~ N(0, 4)", "name", "N(0, 4)", "normal(0, variance: 4)"),
        ("x ~ normal(0, spread: 1)", "name", "spread", "mean and sd"),
        ("x ~ choice(1..6) + 1", "model", "choice(1..6)", "line above"),
        ("x ~ bernoulli(p)\np = 0.3", "name", "p", "line 2"),
        ("x ~ urn(a: 1, b: 1) without replacement", "model", "urn(a: 1, b: 1)", "x[2] ~"),
        ("x[2] ~ {a: 0.5, b: 0.5} without replacement", "model", "{a: 0.5, b: 0.5}", "urn"),
        ("x[i in 1..3] ~ bernoulli(x[i + 1] / 2)", "name", "x[i + 1]", "x[i - 1]"),
        ("x, y ~ density(x, 0..x, 0..1)", "model", "0..x", "x, y, in that order"),
        (DIE + "E(1/2die)", "syntax", "die", "only its bottom"),
        (DIE + "E(3^2die)", "syntax", "die", "only its exponent"),
        (DIE + "Cov(die)", "syntax", "Cov(die)", "cov(x, y)"),
        (DIE + "P(mean(die) > 3)", "model", "mean(die)", "E(x)"),
        (DIE + "P(die = 1 or 2)", "model", "2", "die = 2"),
        (DIE + "P(die in [2, 4])", "syntax", "[2, 4]", "2..4"),
        (DIE + "E(1/2 ln(die))", "syntax", "ln", "only its bottom"),
        (DIE + "E(e^2 sqrt(die))", "syntax", "sqrt", "only its exponent"),
        (DIE + "r = 40 sin(2 die)", "unsupported", "sin", "no trigonometric"),
        (DIE + "E(arctan(die))", "unsupported", "arctan", "no trigonometric"),
        (DIE + "r = cos die", "unsupported", "cos", "no trigonometric"),
        ("x ~ zeta(2)", "name", "zeta(2)", '"beta"'),
        ("x ~ dirichlet(1, 1)", "name", "dirichlet(1, 1)", "poisson"),
        ("x ~ Poisson", "syntax", "Poisson", "poisson(rate)"),
        ("u, v ~ mvnormal(0, 1)", "name", "mvnormal(0, 1)", "v ~ normal(a + b*u, s)"),
        ("t ~ 0.5 exp(1) + 0.5 exp(2)", "model", "0.5 exp(1) + 0.5 exp(2)", "exponential"),
        (DIE + "P(die | die)", "model", "die", "each die"),
        (DIE + "die = 3", "name", "die", "observe die = 3"),
        (DIE + "die > 3", "model", "die > 3", "P(die > 3)"),
        (DIE + "obsrve die = 3", "syntax", "die", '"observe"'),
        (DIE + "interval(die, 90)", "model", "90", "90%"),
        (DIE + "n(die = 3)", "model", "n(die = 3)", "P(...)"),
        (DIE + "p = P(die > 3)\ny ~ bernoulli(p)", "model", "p", "answer"),
        (DIE + "x[die] ~ choice(a, b)", "model", "die", "x[1..die]"),
        (DIE + "P(die = 6\nP(die = 5)", "syntax", "(", "never closed"),
        (DIE + "show pie(die)", "name", "pie(die)", "tree"),
        (JAR + "b ~ given jar\n  J1: 1", "syntax", "", "colon"),
        (JAR + "b ~ given jar:\nJ1: 1", "syntax", "given jar:", "indented"),
        (JAR + "b ~ given jar:\n  J1: 1\n  J1: 2", "model", "J1", "two rows"),
        (JAR + "b ~ given jar:\n  otherwise: 1", "syntax", "otherwise", "else:"),
        (DIE + "b ~ given die:\n  1..3: 1", "syntax", "1..3", "each value a row"),
        (JAR + "observe jar likelihood {J1: 2}", "model", "{J1: 2}", "jar = J2"),
        (JAR + "k ~ choice(J1, J3)\nP(J1)", "name", "J1", "jar and k"),
        (URN + "P(ball = red)", "name", "ball", "any(ball = red)"),
        (URN + "P(ball[1] = red or blue)", "name", "blue", "ball[1] = blue"),
        (URN + "P(ball[0] = red)", "name", "ball[0]", "from 1 to 3"),
        (URN + "observe ball = red", "name", "red", "[red]"),
        (URN + "observe ball = [red, red, red, red]", "name", "ball", "ends at 3"),
        (URN + "observe ball = [red]\nobserve ball[1] = red", "model", "ball[1] = red", "twice"),
        (DECISION + "y = d", "model", "d", "best(d)"),
        (DECISION + "utility(d, go)", "model", "utility(d, go)", "loss(d, go)"),
        (DECISION + "loss(d, stya)", "name", "stya", '"stay"'),
        (DECISION + "strategy(d, die: -1)", "model", "-1", "0 or more"),
        (DECISION + "sensitivity(best(d), die)", "name", "die", "named constant"),
    ],
)
def test_slip(text, kind, caret, words):
    error = refusal(text)
    place = error.place
    assert place.line_text[place.column - 1 :][: place.width] == caret
    assert (error.kind, words in error.message) == (kind, True), error.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("t ~ exp(1/5)", "exponential(1 / 5)"),
        (JAR + "t ~ given jar:\n  J1: exp(1)\n  J2: exp(2)", "exponential(1)"),
        ("rain ~ 30%", "rain ~ bernoulli(30%)"),
        ("bag = urn(a: 5, b: 3)\nx[2] ~ bag without replacement", "distribution again"),
        (JAR + "x ~ given jar:\n  J1: 0.1\n  J2: 0.3\nP(x = true)", "bernoulli"),
        ("x ~ choice(1–6)", "1..6"),
        ("age ~ {0-17: 0.2, 18-64: 0.8}", '"0-17"'),
        (DIE + "P(die in {2-4})", "2..4"),
        ("x ~ choice(1:6)", "choice(1..6)"),
        ("x ~ choice(0..0.5)", "0..0.5 step"),
        ("x ~ choice(1..2.5, 7)", "1..2.5 step"),
        ("x ~ choice($1,500)", "1500"),
        ("x ~ choice(０，５, １，５)", "0.5"),
        ("P(A) = 0·5", "0.5"),
        ("z = 1·96", "1.96"),
        ("P(A) = 1 in 10.000", "1 in 10000"),
        ("n(A) = 30 (15%)", "write 30,"),
        ("P(A) = 1–5%", "1%..5%"),
        ("check 5!=120", "5! = 120"),
        (DIE + "P(die ! = 3)", "die != 3"),
        (DIE + "P(die = 2 + die = 3)", "die = 2 or die = 3"),
        (DIE + "P(die > 2 < 5)", "2 < x < 5"),
        (DIE + "P(die ≈ 3)", "range"),
        (FACTS + "P(A) + P(B)\n- P(A and B)", "brackets"),
        (FACTS + "P(neither A or B)", "neither A nor B"),
        (FACTS + "P(A or B but not A)", "brackets"),
        (FACTS + "P(A xor B or A)", "brackets"),
        (FACTS + "P(A^B)", "A and B"),
        ("grade ~ choice(A+, B, C)\nP(A-)", "not defined"),
        ("ill ~ bernoulli(0.1)\nt | ill ~ bernoulli(0.9)", "t ~ given ill:"),
        ("x = 3\nx+=1", "defined once"),
        ("p = 30\np%-1", "percentage"),
        ("x = 1:6", "1..6"),
        ("x = 4\n√2x", "sqrt("),
        ("2³√8", "another degree"),
    ],
)
def test_text_with_two_readings_is_refused(text, words):
    assert words in refusal(text).message


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (DIE + "P(die between 2 and 4)", "2 <= die <= 4"),
        (DIE + "P(die is at least 5)", "die >= 5"),
        (DIE + "P(die is even)", "die mod 2 = 0"),
        ("x ~ choice(1, 2, ..., 9)", "1..9"),
        ("f(x) = x/8 for 0 < x < 4", "x ~ density(x/8, 0..4)"),
        (JAR + "if jar = J1: b ~ urn(r: 1)", '"J1: urn(r: 1)"'),
        (FACTS + "P(A) | B", "P(A | B)"),
        (FACTS + r"P(\bar{A})", "not A"),
        ("P(X = 1) = 0.2\nP(X = 2) = 0.8", "X in {1, 2}"),
        ("P(high blood pressure and old) = 0.3", "high_blood_pressure"),
        (URN + "P(ball2 = red)", "ball[2]"),
        ("52C5", "C(52, 5)"),
    ],
)
def test_a_phrase_that_we_lack_gets_the_line_to_type(text, line):
    assert line in refusal(text).mend


@pytest.mark.parametrize(
    "text",
    [
        "p = 0,5",
        "P(A) = 0,5",
        "x ~ bernoulli(0,5)",
        "x ~ binomial(10,0,5)",
        "x ~ {a: 0,5, b: 0,5}",
        "x ~ {a:0,5,b:0,5}",
        "x ~ choice(0,5, 1,5)",
        "x ~ choice(0,5..2)",
        "d = [0,5, 1, 2]",
        JAR + "x ~ given jar:\n  J1: 0,5",
        DIE + "x ~ given die:\n  0,5: 1",
        DIE + "P(die > 0,5)",
        DIE + "P(die > 0,5 * die)",
        DIE + "observe die > 0,5",
        DIE + "quantile(die, 0,5)",
        DIE + "check P(die > 3) = 0,5",
    ],
)
def test_a_decimal_comma_is_never_a_wrong_number(text):
    assert "write 0.5" in refusal(text).message


@pytest.mark.parametrize("text", ["x ~ urn(red: 1,000)", "x ~ choice(1,000)", "p = 1/1,000"])
def test_a_thousands_comma_is_never_a_wrong_number(text):
    assert "write 1000" in refusal(text).message


@pytest.mark.parametrize(
    "text",
    [
        "x = 9^9^9",
        "x = 1e999999999",
        "x = " + "9" * 200_000,
        "x[10^9] ~ choice(1, 2)",
        "x[] ~ choice(1, 2)\nP(x[10^9])",
        "x in 1..10^12",
        "sum(sum(i for i in 1..10^4) for k in 1..10^4)",
        "(" * 10_000 + "1" + ")" * 10_000,
        "not " * 10_000 + "true",
        "P(A" + "'" * 10_000 + ") = 1",
        DIE + "sum(sum(P(die = j + k) for j in 1..100) for k in 1..100)",
        "2" + "^2" * 10_000,
        "nPr(1, " * 50 + "1" + ")" * 50,
    ],
    ids=lambda text: text[:20],
)
def test_limit(text):
    assert refusal(text).kind == "limit"


def test_the_deepest_brackets_allowed_are_checked():
    text = (
        DIE + "y = " + "1 + die * (" * 59 + "1" + ")" * 59 + "\nz = " + "abs(" * 60 + "y" + ")" * 60
    )
    assert list(parse_problem(text).variables) == ["die", "y", "z"]


@pytest.mark.parametrize(
    "text", ["", "P(die = 1)\nP(die = 2)", "observe die = 1", "P(die = 1) = 1"]
)
def test_only_one_question_can_be_asked(text):
    with pytest.raises(BayesworkError):
        parse_script(DIE).question(text)
