"""Textbook problems get the textbook's lines."""

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.engine.story.budget import Budget
from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.prover import Prover
from bayeswork.explain.steps import Grid
from bayeswork.explain.work import Explainer
from bayeswork.model import limits
from bayeswork.model.expressions import Literal
from tests.work.marking import answers_to, is_summary, mark

JARS = """
jar ~ choice(Jar1, Jar2, Jar3)
gummy[2] ~ given jar without replacement:
    Jar1: urn(red: 30, green: 10, blue: 10)
    Jar2: urn(red: 20, green: 40)
    Jar3: urn(yellow: 35)
"""
SCREENING = "P(ill) = 1%\nP(positive | ill) = 90%\nP(positive | not ill) = 9%\n"
CARDS = "card[5] ~ urn(ace: 4, other: 48) without replacement\n"
POLYA = """ball[i in 1..6] ~ if i = 1 then weights(red: 2, blue: 1) else weights(
    red: 2 + count(ball[1..i - 1] = red), blue: 1 + count(ball[1..i - 1] = blue))
"""
UMBRELLAS = """rain[i in 1..4] ~ bernoulli(if i = 1 then 0.5 else if rain[i - 1] then 0.7 else 0.3)
seen[4] ~ bernoulli(if rain then 0.9 else 0.2)
"""
HATS = "hat[4] ~ choice(1..4) without replacement\nown[i in 1..4] = hat[i] = i\n"
EGGS = "eggs ~ poisson(4)\nhatched ~ binomial(eggs, 0.5)\n"
RUIN = """m[0] = 2
win[{n}] ~ bernoulli(0.4)
m[i in 1..{n}] = if m[i - 1] in {{0, 5}} then m[i - 1] else m[i - 1] + (if win[i] then 1 else -1)
"""
WALK = "at[0] = 0\nstep[{n}] ~ choice(-1, 1)\nat[i in 1..{n}] = at[i - 1] + step[i]\n"
DICE = "die[4] ~ choice(1..6)\n"


def lines(text, *options):
    answer = answers_to(text, *options)[-1]
    mark(answer)
    return [(step["rule"], step["numbers"]) for step in answer["steps"] if step["numbers"]]


def work_for(text):
    solver = Solver(parse_problem(text))
    explainer = Explainer(solver)
    return [explainer.explain(solver.solve(q)) for q in solver.problem.questions][-1]


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (JARS + "P(all(gummy = red) | Jar1)", [("multiplication", "30/50 * 29/49")]),
        (JARS + "P(Jar1 | gummy[1] = red)", [("bayes", "(30/50)/(30/50 + 20/60 + 0/35)")]),
        (
            SCREENING + "P(ill | positive)",
            [
                ("complement", "1 - 1%"),
                ("total probability", "1% * 90% + 99% * 9%"),
                ("bayes", "(1% * 90%)/9.81%"),
            ],
        ),
        (CARDS + "P(count(card = ace) = 2)", [("hypergeometric", "(C(4, 2) * C(48, 3))/C(52, 5)")]),
        (CARDS + "P(card[5] = ace)", [("counting", "4/52")]),
        (DICE + "P(any(die = 6))", [("multiplication", "(5/6)^4"), ("complement", "1 - 625/1296")]),
        (DICE + "P(count(die = 6) = 2)", [("binomial", "C(4, 2) * (1/6)^2 * (1 - 1/6)^2")]),
        (DICE + "P(die[1] + die[2] = 8)", [("counting", "5/36")]),
        (DICE + "P(distinct(die) = 4)", [("counting", "(6 * 5 * 4 * 3)/6^4")]),
        ("d[5] ~ choice(1..6)\nP(sum(d) >= 28)", [("counting", "(5 + 10 + 5 + 1)/6^5")]),
        (
            "b[3] ~ urn(r: 5, g: 3, w: 2) without replacement\nP(distinct(b) = 3)",
            [("counting", "(C(5, 1) * C(3, 1) * C(2, 1))/C(10, 3)")],
        ),
        (
            "x, y ~ choice(1..100)\nP(x > y)",
            [("counting", "1/100"), ("symmetry", "(1 - 1/100)/2")],
        ),
        (
            "w[3] ~ geometric(0.2)\nP(sum(w) = 8)",
            [("negative binomial", "C(7, 2) * 0.2^3 * (1 - 0.2)^5")],
        ),
        ("x ~ {a: 0.1, b: 0.2, c: 0.3, d: 0.4}\nP(x != d)", [("given", "1 - 0.4")]),
        (
            "P(D) = 25%\nP(T | D) = 8 * P(T | not D)\nP(D | T)",
            [("complement", "1 - 25%"), ("bayes", "(25% * 8)/(25% * 8 + 75%)")],
        ),
        ("wait ~ geometric(0.2)\nP(wait > 5)", [("geometric", "(1 - 0.2)^5")]),
        ("P(A) = 0.5\nP(B) = 0.4\nP(A or B) = 0.7\nP(A, B)", [("addition", "0.5 + 0.4 - 0.7")]),
        (
            "P(T | D) = 90%\nP(T | not D) = 5%\nP(T) = 13.5%\nP(D)",
            [("equation", "0.085/0.85")],
        ),
        (
            "x ~ {0: 0.2, 3: 0.8}\nVar(x)",
            [
                ("expectation", "0^2 * 0.2 + 3^2 * 0.8"),
                ("expectation", "0 * 0.2 + 3 * 0.8"),
                ("variance", "7.2 - 2.4^2"),
            ],
        ),
        (POLYA + "P(ball[6] = red)", [("counting", "2/3")]),
        (
            POLYA + "P(count(ball[1..4] = red) = 1)",
            [("multiplication", "2/3 * 1/4 * 2/5 * 3/6"), ("symmetry", "C(4, 1) * 1/30")],
        ),
        ("d[9] ~ choice(1..5)\nP(sum(d) mod 2 = 1)", [("parity", "(1 - (1 - 2 * 3/5)^9)/2")]),
        (
            "toy[9] ~ choice(1..3)\nP(distinct(toy) = 3)",
            [("addition", "(3^9 - C(3, 1) * 2^9 + C(3, 2) * 1^9)/3^9")],
        ),
        (HATS + "P(any(own))", [("addition", "1/1 - 1/2 + 1/6 - 1/24")]),
        (
            "a ~ geometric(0.3)\nb ~ geometric(0.4)\nP(b > a)",
            [("geometric", "(0.3 * (1 - 0.4))/(1 - (1 - 0.3) * (1 - 0.4))")],
        ),
        ("w ~ geometric(0.2)\nE(w | w > 2)", [("formula", "1/0.2"), ("geometric", "2 + 5")]),
        (
            "a ~ binomial(4, 0.3)\nb ~ binomial(6, 0.3)\nP(a + b = 2)",
            [("binomial", "C(10, 2) * 0.3^2 * (1 - 0.3)^8")],
        ),
        (EGGS + "E(hatched)", [("formula", "4"), ("linearity", "4 * 0.5")]),
        (
            "a ~ bernoulli(0.7)\nb ~ bernoulli(0.6)\nVar(a + b)",
            [
                ("variance", "0.7 * (1 - 0.7)"),
                ("variance", "0.6 * (1 - 0.6)"),
                ("linearity", "0.21 + 0.24"),
            ],
        ),
        (
            "gene[2] ~ {A: 0.3, B: 0.1, O: 0.6}\n"
            "egg ~ urn(A: count(gene = A), B: count(gene = B), O: count(gene = O))\nP(egg = A)",
            [("formula", "2 * 0.3"), ("total expectation", "0.6/2")],
        ),
    ],
)
def test_the_lines_are_the_textbooks(problem, expected):
    assert lines(problem) == expected


def test_a_rule_that_reads_the_last_state_twice_is_worked_step_by_step():
    steps = lines(RUIN.format(n=8) + "P(m[8] = 5)")
    assert ("total probability", "0.6 * 0.4 + 0.4 * (1 - 0.4)") in steps
    assert len(steps) < 20


@pytest.mark.parametrize(
    "problem",
    [
        RUIN.format(n=100) + "P(m[100] = 5)",
        RUIN.format(n=100) + "P(m[100] = 5 | win[1])",
        WALK.format(n=400) + "E(at[400])",
        "a[30] ~ choice(0, 1)\n"
        "f[i in 1..30] = if i < 3 then 1 else (f[i - 1] + f[i - 2] + a[i]) mod 3\nP(f[30] = 0)",
    ],
)
def test_a_long_recurrence_gets_a_summary(problem):
    assert [rule for rule, _ in lines(problem)] == ["summary"]


def test_smoothing_is_a_forward_and_a_backward_pass():
    (answer,) = answers_to(UMBRELLAS + "P(rain[2] | seen[1], seen[2], not seen[3], seen[4])")
    mark(answer)
    numbers = [step["numbers"] for step in answer["steps"]]
    assert "(0.45 * 0.7 + 0.1 * 0.3) * 0.9" in numbers
    assert "0.7 * (1 - 0.9) * 0.69 + (1 - 0.7) * (1 - 0.2) * 0.41" in numbers
    assert answer["steps"][-1]["symbols"].startswith("P(rain[2] | data) = ")
    assert answer["steps"][0]["title"].startswith("Let the word data stand for seen[1], seen[2]")


@pytest.mark.parametrize(
    ("problem", "line"),
    [
        ("a ~ poisson(2)\nb ~ poisson(3)\nP(a + b = 4)", "exp(-5) × 5^4 / 4!"),
        (EGGS + "P(hatched = 3)", "exp(-2) × 2^3 / 3!"),
    ],
)
def test_a_poisson_count_stays_poisson_when_added_or_thinned(problem, line):
    assert [step["line"] for step in answers_to(problem)[0]["steps"]] == [line]


def test_an_urn_whose_orders_differ_is_not_called_symmetric():
    friedman = POLYA.replace("2 + count(ball[1..i - 1] = red)", "2 + count(ball[1..i - 1] = blue)")
    solver = Solver(parse_problem(friedman + "P(ball[4] = red)"))
    proof = Prover(solver).prove(solver.problem.questions[0].ask.expr)
    assert proof.rule.name != "symmetry"
    assert proof.value == solver.value(proof.term)


def test_a_long_sum_is_printed_with_dots_and_keeps_every_term():
    (answer,) = answers_to("n ~ choice(1..20)\nhit ~ bernoulli(1/n)\nP(hit)")
    mark(answer)
    (step,) = answer["steps"]
    assert step["line"] == "1/20 × 1/1 + 1/20 × 1/2 + … + 1/20 × 1/20"
    assert step["numbers"].count("+") == 19


def test_lines_that_are_worked_alike_give_their_formula_once():
    (answer,) = answers_to("n ~ choice(2..4)\nk ~ binomial(n, 1/2)\nP(k = 1)")
    titles = [step["title"] for step in answer["steps"]]
    assert titles == ["Binomial formula", "In the same way", "", "Law of total probability"]
    assert [step["symbols"].count("C(n, k)") for step in answer["steps"]] == [1, 0, 0, 0]


def test_a_quantile_among_very_many_values_is_bracketed():
    (answer,) = answers_to("wait ~ geometric(1/2000)\nmedian(wait)")
    subjects = [step["symbols"].split(" = ")[0] for step in answer["steps"]]
    assert subjects == ["P(wait < 1386)", "P(wait ≤ 1386)", "median(wait)"]


def test_the_work_keeps_to_its_allowance_of_rows(monkeypatch):
    monkeypatch.setattr(limits, "WORK_ROWS", 2_000)
    solver = Solver(parse_problem("p ~ choice(0..1 step 0.001)\nh ~ binomial(9, p)\nE(p | h = 2)"))
    solution = solver.solve(solver.problem.questions[0])
    with Budget.of_question() as budget:
        *_, last = Explainer(solver).explain(solution)
    assert last.rule == "summary"
    assert budget.spent <= 2_000


def test_a_later_question_cites_an_earlier_result():
    assert lines(SCREENING + "P(positive)\nP(ill | positive)") == [("bayes", "(1% * 90%)/9.81%")]


def test_a_second_observation_builds_on_the_first_posterior():
    first = "observe gummy[1] = red\nP(jar)\nobserve gummy[2] = red\nP(jar)"
    assert ("total probability", "9/14 * 29/49 + 5/14 * 19/59") in lines(JARS + first)


def test_a_bayes_table_keeps_hypotheses_at_zero_and_folds_many():
    (table,) = (
        line for line in work_for(JARS + "P(jar | gummy[1] = red)") if isinstance(line, Grid)
    )
    assert [str(row[-1]) for row in table.rows] == ["9/14", "5/14", "0"]
    assert str(table.footer[3]) == "14/45"
    grid = "p ~ choice(0..1 step 0.01)\nheads ~ binomial(5, p)\nP(p | heads = 2)"
    (table,) = (line for line in work_for(grid) if isinstance(line, Grid))
    assert len(table.rows) < 15
    assert "of its 101 rows" in table.caption[-1]


@pytest.mark.parametrize("depth", ["brief", "normal", "full"])
def test_multiplied_likelihoods_are_said_to_be_independent(depth):
    tests = "D ~ bernoulli(2%)\nt[2] ~ bernoulli(if D then 95% else 10%)\nP(D | t[1], not t[2])"
    assert "are independent" in str(answers_to(tests, "--work", depth)[0]["steps"])


def test_depths():
    question = SCREENING + "P(ill | positive)"
    assert lines(question, "--work", "brief") == [
        ("bayes", "(1% * 90%)/(1% * 90% + (1 - 1%) * 9%)")
    ]
    full = answers_to(question, "--work", "full")[0]["steps"]
    assert "P(ill and positive)" in full[0]["symbols"]
    assert ("given", "90%") in lines(question, "--work", "full")


def test_styles():
    question = SCREENING + "P(ill | positive)"
    assert ("bayes", "1/99 * 10") in lines(question, "--style", "odds")
    assert lines(question, "--style", "frequencies")[-1] == ("counting", "90/(90 + 891)")
    unfit = answers_to(JARS + "P(Jar1 | gummy[1] = red)", "--style", "odds")[0]
    assert unfit["steps"][0]["rule"] == "style"
    mark(unfit)


def test_a_large_problem_gets_a_summary_that_says_so():
    (answer,) = answers_to("die[30] ~ choice(1..6)\nP(sum(die) = 100)")
    assert is_summary(answer)
    mark(answer)


def test_a_false_derivation_is_never_shown(monkeypatch):
    monkeypatch.setattr(families, "mass", lambda *_: Literal(1))
    (answer,) = answers_to("x ~ binomial(5, 0.3)\nP(x = 2)")
    assert "binomial" not in [step["rule"] for step in answer["steps"]]
    mark(answer)


def test_a_label_that_two_variables_share_keeps_its_variable():
    urns = "moved[2] ~ choice(white, black)\ndrawn ~ choice(white, black)\n"
    steps = answers_to(urns + "P(count(moved = white) = 1 and drawn = white)")[0]["steps"]
    assert "P(count(moved = white) = 1 and drawn = white)" in steps[-1]["symbols"]


def test_draws_with_a_common_cause_are_added_path_by_path():
    *_, last = lines(JARS + "P(gummy[1] = red)\nP(gummy[1] = red and gummy[2] = red)")
    assert last[0] == "total probability"


@pytest.mark.parametrize("question", ["P(n | k = 1)", "observe k = 1\nupdates(n)"])
@pytest.mark.parametrize("prior", ["poisson(3.2)", "geometric(1/2)"])
def test_a_row_past_the_cut_is_not_given_a_likelihood_of_0(prior, question):
    steps = work_for(f"n ~ {prior}\nk ~ binomial(n, 1/4)\n{question}")
    (table,) = (step for step in steps if isinstance(step, Grid))
    ruled_out = [name.value for (name,), _, likelihood, *_ in table.rows if likelihood == 0]
    assert ruled_out == ([0] if prior.startswith("poisson") else [])


def test_a_named_answer_shows_what_it_stands_for():
    answer = answers_to(SCREENING + "gap = P(positive | ill) - P(ill)\n1 / gap")[-1]
    mark(answer)
    assert "P(positive | ill)" in answer["steps"][-1]["symbols"]
