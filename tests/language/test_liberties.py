"""Spellings from textbooks and from other languages that can mean only one thing."""

from fractions import Fraction as F

import pytest

import bayeswork as bw
from bayeswork.api.loading import parse_problem, parse_script

DIE = "die ~ choice(1..6)\n"
FACTS = "P(A) = 0.3; P(B) = 0.4, P(A and B) = 0.1\n"
CHAIN = "x[0] = dry\nx[t in 1..2] ~ given x[t - 1]:\n  dry: choice(dry, wet); wet: wet\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FACTS + "P(A U (B n A'))", F(3, 5)),
        (FACTS + "P(neither A nor B)", F(2, 5)),
        (FACTS + "P(A but not B)", F(1, 5)),
        (FACTS + "P(B | no A)", F(3, 7)),
        (FACTS + "P[A | B]", F(1, 4)),
        (FACTS + "OR = odds(A | B) / odds(A | not B)\n2 * OR", F(4, 3)),
        ("P(ill) = 1 in 1000\nP(not ill)", F(999, 1000)),
        ("n = 4, u = 1/2\nx ~ B(n, u)\nV(x) + n", 5),
        ("a ~ choice(yes, no)\nb ~ choice(yes, no)\nP(a = no U b = no)", F(3, 4)),
        ("C(4, 2)(1/2)^2(1/2)^2", F(3, 8)),
        ("nPr(5, 2) + ceil(1.5)", 22),
        (DIE + "E(2die^2 - 3(die + 1))", F(101, 6)),
        (DIE + "E[die | die > 4]", F(11, 2)),
        (DIE + "mean(die)", F(7, 2)),
        (DIE + "P(|die - 4| < 2 | die > 3)", F(2, 3)),
        (DIE + "gap = |die - 4|\nE(gap)", F(3, 2)),
        (DIE + "E(6 if die = 6 else 0)", 1),
        (DIE + "Cov(die, 2die | die < 3)", F(1, 2)),
        (DIE + "Corr(die, 7 - die)", -1),
        ("E[2] ~ choice(1, 3)\nP(E[1] = 3)", F(1, 2)),
        ("d[2] ~ choice(1..6)\nP(none(d = 6))", F(25, 36)),
        ("x ~ N(5, 3^2)\nVar(x)", 9),
        ("x ~ normal(5, sd: 3^2)\nVar(x)", 81),
        ("draw = 2\na, b ~ choice(1..3) without replacement\nP(a + b = 2draw)", F(1, 3)),
        (CHAIN + "P(x[2] = wet)", F(3, 4)),
        ("f[0] = 0\nf[1] ~ choice(1, 2)\nf[i in 2..5] = f[i - 1] + f[i - 2]\nE(f[5])", F(15, 2)),
        ("P(D) = 1/5\nP(+|D) = 1\nP(-|not D) = 3/4\nP(D|+)", F(1, 2)),
        ("P(T⁺) = 0.3\nLR+ = 2\nP(T−) * LR+", F(7, 5)),
        ("P(non-smoker) = 0.8\nP(smoker)", F(1, 5)),
        ("P(`A+`) = 0.34\nP(`A-`) = 0.06\nP(`A-`)", F(3, 50)),
        ("blood ~ {O+: 0.4, O-: 0.1, A+: 0.5}\nP(O-)", F(1, 10)),
        ("x = 3\n(x+\n  2) * x+|-2|", 17),
        ("odds(ill) = 1:4\nP(ill)", F(1, 5)),
        ("b[2] ~ urn(6 black, 4 white), no replacement\nP(all(b = white))", F(2, 15)),
        ("k = 2\nb ~ urn(a: 2k, c: 1)\nP(a)", F(4, 5)),
        ("n(total) = 10\nn(A) = 4\nn(all) - n(A)", 6),
        (FACTS + "P(A xor B)", F(1, 2)),
        (FACTS + "P(A but not B or B but not A)", F(1, 2)),
        (FACTS + "P(no A or no B)", F(9, 10)),
        (FACTS + "2. P(B)", F(2, 5)),
        (FACTS + "(b) What is P(B)?", F(2, 5)),
        (FACTS + "2 P(B)", F(4, 5)),
        (FACTS + "Ｐ（𝐴｜𝐵）", F(1, 4)),
        (FACTS + r"P(A^{c} \cap B) =", F(3, 10)),
        (FACTS + "# seen\u2028observe B\nP(A)", F(1, 4)),
        ('x ~ choice("（a）", "(a)", b)\nP(x = "(a)")', F(1, 3)),
        ("P(A) = P(B) = 1/2\nA and B are independent\nP(A or B)", F(3, 4)),
        ("P(A) = P(B) = 1/3\nassume A, B mutually exclusive\nP(A or B)", F(2, 3)),
        ("Let p ~ choice(1/4, 3/4).\nX | p ~ B(2, p)\nP(X => 2)", F(5, 16)),
        ("X ~ density(x, 0..1)\nE(X)", F(2, 3)),
        ("win ~ {$0: 0.9, $50: 0.1}\nσ(win)", 15),
        ("t[3] ~ choice(H, T)\nP(t = HHT)", F(1, 8)),
        ("x ~ choice(1 to 4)\nP(x is not 2 | x ∉ {1})", F(2, 3)),
        (DIE + "P(die % 3 == 0) + E(die%2) + 50 %", F(4, 3)),
        (FACTS + "1. P(A); (2) P(B)", F(2, 5)),
        (FACTS + "(2) * P(A) + 20% P(B) + (2. + 3) + (50% -3)", F(159, 50)),
        ("0.2(1) + 0.3(2) + (0.5)(4)", F(14, 5)),
        ("P(A) = 2 P(B) = 0.4\nP(B)", F(1, 5)),
        ("LR+ = 5\nLR- = 2\n(LR+) - (LR-) + 1", 4),
        ("is = 2; to = 3; Let = 4; xor = 5\nis + to * Let - xor", 9),
        ("x ~ choice(is, to, but, xor)\nP(x = is or x = but)", F(1, 2)),
        ("no = 4\nx ~ choice(0..no step 2)\nE(x)", 2),
        ("k = 1\nx ~ if k = 1 then 0.5 else 0.25\nE(x)", F(1, 2)),
        (DIE + "x ~ given die > 4:\n  true: exp(1)\n  false: exp(-1)\nP(x > 1)", F(1, 3)),
        (DIE + "E = 2\nE(die + E)", F(11, 2)),
        ("t[2] ~ choice(H, T)\nP(t = HT)", F(1, 4)),
        ("b in {O+, O-, A+}\nP(O+) = 0.4; P(A+) = 0.5\nP(O-)", F(1, 10)),
        (DIE + "k = 9\nsum(k * P(die = k) for k in 1..6)", F(7, 2)),
        (DIE + "mean(max(P(die >= j + k) for j in 1..k) for k in 1..2)", F(3, 4)),
        ("½ + 3√4 + 10⁻² + round(2/3, 2) + round(2.5) + e^0", F(1118, 100)),
        ("e = 3\ne^2", 9),
        ("-2 sqrt(9)^2 + (1/2) abs(-4) + 3 exp(0) ln(1)", -16),
        ("U ~ uniform(0, 1)\nY = -2 abs(U)\nE(Y)", -1),
        ("x, y ~ density(8*x*y, 0..y, 0..1)\nE(x | y = 0.6)", F(2, 5)),
        ("X, Y ~ density(2, 0..1, x..1)\nE(Y)", F(2, 3)),
        ("x, y ~ density(2, 0..1, 0..1-x)\nE(y)", F(1, 3)),
        ("x, y ~ density(1, 0..1, x^2..x)\nE(y)", F(2, 5)),
        ("x, y ~ density(1, 0..2, x..1)\nE(x)", F(1, 3)),
        ("x, y ~ density(exp(-y), 0..inf, x..inf)\nE(y)", 2),
        ("x, y, z ~ density(1, 0..y, 0..z, 0..1)\nE(x)", F(1, 4)),
        ("3·2·1 + (60-64)/2 + 1-5%", F(99, 20)),
    ],
)
def test_meaning(text, expected):
    for spelt in (text, parse_script(text).text):
        assert bw.parse(spelt).answers()[-1].value == expected


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("check P(B | A) ≈ 0.33", True),
        ("check odds(B) = 2:3", True),
        ("Are A and B independent", False),
        ("A, B independent?", False),
        ("check P(A or B) = 1.", False),
    ],
)
def test_a_claim(claim, holds):
    assert bw.parse(FACTS + claim).answers()[-1].holds is holds


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("p = P(A)\nq = 1 - p", ["p = P(A)", "q = 1 - p"]),
        ("p = P(A)\nq = P(B)\n1 - p", ["q = P(B)", "1 - p"]),
    ],
)
def test_a_named_answer_is_shown_unless_it_only_serves_a_question(text, asked):
    assert [question.text for question in parse_problem(FACTS + text).questions] == asked


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DIE + "P(die + die = 7)", "one draw"),
        ("die ~ choice(6)", "choice(1..6)"),
        (DIE + "x ~ given die:\n  1: urn(red: 1, b: 1)\n  else: urn(rde: 1, b: 2)", "line 4"),
        (DIE + "x ~ if die = 1 then choice(green, b) else Green", '"Green" and "green"'),
    ],
)
def test_a_likely_slip_is_pointed_out(text, words):
    (warning,) = parse_problem(text).warnings
    assert words in warning


@pytest.mark.parametrize(
    "text",
    [
        "x ~ given die:\n  1: choice(2, 3)\n  else: choice(3)",
        "x ~ given die:\n  1: choice(cold, gold)\n  else: cold",
        "x ~ if die = 1 then choice(male, Jar1, AA) else choice(female, Jar2, Aa)",
    ],
)
def test_what_is_likely_meant_gets_no_warning(text):
    assert not parse_problem(DIE + text).warnings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("20 % 3", "20 mod 3"),
        ("20%80%", "comma or a sign"),
        ("choice(10 % 20 % 30 %)", "comma or a sign"),
        (DIE + "E(20 % (die + 1))", "remainder"),
        (FACTS + "(2)P(A)", "part's number"),
        (FACTS + "2. (P(A) + P(B)) / 2", "full stop"),
        (DIE + "2.Var(die)", "full stop"),
        (FACTS + "(1) P(A) (2) P(B)", "number of a part"),
        ("P(A) = 0.3 (2)", "an equation"),
        ("P(A) = 30% P(B) = 20%", "two facts"),
        ("n(A) = 2 n(B)", "multiply by a count"),
        ("x ~ normal(100, 15²)", "sqrt(15^2)"),
        ("σ ~ choice(1, 2)\nx ~ normal(0, σ^2 / 9)", "looks like a variance"),
        ("x, y ~ {(0, 0): 0.5, (0, 1): 0.5}", "y ~ given x:"),
        ("P(A) = 0.3(3)", "recurring"),
        ("P(A) = 1e^-3", "1e-3"),
        ("P(A) = 2.10^-3", "2 * 10"),
        ("d6 ~ choice(1..6)\nP(2d6 = 7)", "several dice"),
        ("odds(A) = 1 in 4", "not odds"),
        ("P(A) = 1 in 2.500", "1 in 2500"),
        ("1/2 in 4", "set or a range"),
        ("w ~ choice(€2.500, €500)", "€2500"),
        ("w ~ choice(-$1,500,$200)", "1500"),
        ("k = 3\nw ~ choice($1k, $2k)", "all of the digits"),
        ("n(all) = 10.000", "n(all) = 10000"),
        ("x ~ binomial(1.000, 1%)", "binomial(1000"),
        ("odds(A) = 1:1.000", "1:1000"),
        ("x ~ {0.5-1.5: 0.5, 1.5-3.5: 0.5}", "could mean a range"),
        (DIE + "P(die in 1-3)", "1..3"),
        (DIE + "Find E(die) and Var(die).", "line of its own"),
        ("P(A) = 0.3; P(A+) = 0.1\nP(A-)", "use only A and not A"),
        ("P(O+) = 38%\nP(O-)", "blood in"),
        ("non, x ~ bernoulli(1/4)\nE(non-x)", "non - x"),
        ("allele[2] ~ choice(A, a)\nP(allele = Aa)", "[A, a]"),
        ("blood[2] ~ choice(A, B)\nP(blood[1] = AB)", 'no blood "AB"'),
        ("P(A) = 0.3\nP(B) > P(A)?", "check P(B) > P(A)"),
        ("Find P(B) = 0.5", "check P(B) = 0.5"),
        (FACTS + "P(neither A and B)", "nor"),
        (FACTS + "P(A but not B or A)", "two ways"),
        ("sd = 2\nsd(1 + 0.5)", "sd * (1 + 0.5)"),
        (FACTS + "A and B are not independent", "never assumed"),
        ("age ~ {under 40: 45%, old: rest}", '"under 40"'),
        ("P(TB) = 5 per 1000", "5/1000"),
        ("X in {1, 2}\nP(X = x) = k x for x in 1..2", "one fact for each value"),
    ],
)
def test_a_liberty_never_makes_a_number_of_a_slip(text, words):
    with pytest.raises(bw.BayesworkError) as caught:
        parse_problem(text)
    assert words in caught.value.message


def test_a_closing_full_stop_and_a_signed_word_are_printed_as_meant():
    assert parse_script("P(T+ | D-) = 3/5.").text == "P(T+ | D-) = 3 / 5\n"


def test_a_product_of_fractions_stays_one():
    (question,) = parse_problem("3/5 * 2/4 * 1/3").questions
    assert [factor.operator for factor in question.ask.expr.operands] == ["/"] * 3
