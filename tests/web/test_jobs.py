"""What the workers hand to the page."""

import base64
import re
from fractions import Fraction

import pytest

import bayeswork as bw
from bayeswork.api.examples import example, examples
from bayeswork.formats.folders import Folder
from bayeswork.web.answers import answers, figure
from bayeswork.web.files import served
from bayeswork.web.forms import base_rate_problem, hypotheses_problem
from bayeswork.web.guesses import marked
from bayeswork.web.sliders import stops
from bayeswork.web.source import Source


def source(text, folder=None):
    return Source(text, Folder(folder))


def first_answer(text):
    return bw.parse(text).answers()[0]


@pytest.mark.parametrize("name", examples())
def test_each_question_of_an_example_has_an_entry(name):
    entries = answers(source(example(name)), "none")["entries"]
    asked = [entry["text"] for entry in entries if entry["kind"] == "question"]
    assert asked == [question.text for question in source(example(name)).script.problem.questions]


def test_a_users_markup_stays_text():
    text = '> <b>a</b> ![b](http://other.test/b)\nx ~ choice("<img src=x>", b)\nP(x)\nobserve b'
    entries = answers(source(text))["entries"]
    fragments = [
        entry.get("html") or entry["answer"] + "".join(entry["steps"]) for entry in entries
    ]
    assert "&lt;img src=x&gt;" in fragments[1]
    assert not re.search("<img|<b>", "".join(fragments))


@pytest.mark.parametrize(("format", "start"), [("svg", b"<svg"), ("png", b"\x89PNG")])
def test_a_figure_comes_with_its_words(format, start):
    drawn = figure(source("x ~ choice(a, b)\n1 + 1\nshow bars(x)"), 1, format)
    assert base64.b64decode(drawn["file"]).startswith(start)
    assert "1/2" in drawn["description"]


def test_arithmetic_has_no_figure():
    assert figure(source("x ~ choice(a, b)\n1 + 1"), 0) is None


@pytest.mark.parametrize(
    ("guess", "verdict"),
    [
        *((right, "right") for right in ("10/109", "0.09", "9.2 %", "≈ .092", "0.009 / 0.0981")),
        *((wrong, "wrong") for wrong in ("90%", "0.093", "0", "9.17")),
        *((unread, "unread") for unread in ("P(disease | positive)", "0,09", "1/0", "true", "x")),
    ],
)
def test_a_guess_is_judged_as_a_claim_is(guess, verdict):
    [mark] = marked(source(example("screening")), 0, [guess])
    assert mark["verdict"] == verdict


def test_a_wrong_guess_gets_its_slip_and_not_the_answer():
    [mark] = marked(source(example("screening")), 0, ["90%"])
    assert "likely slip" in mark["html"]
    assert not re.search("109|917", mark["html"])


def test_a_distribution_has_a_blank_for_each_value():
    marks = marked(source(example("jars")), 0, ["9/14", "1/2", " "])
    assert [mark and mark["verdict"] for mark in marks] == ["right", "wrong", None]


@pytest.mark.parametrize(
    ("asked", "right", "wrong"),
    [
        ("mode(x)", "b", "a"),
        ("check P(a) = 1/2", "no", "yes"),
        ("decide d by utility:\n  go: if b then 3 else 0\n  stay: 1\nbest(d)", "go", "stay"),
    ],
)
def test_some_answers_are_chosen_from_options(asked, right, wrong):
    problem = source(f"x ~ weights(a: 1, b: 2)\n{asked}")
    verdicts = [marked(problem, 0, [guess])[0]["verdict"] for guess in (right, wrong)]
    assert verdicts == ["right", "wrong"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("x ~ normal(0, 1)\ninterval(x, 95%)", ["-1.96", "1.960"], ["1.96", "1.9"]),
        ("P(A) = 0.7\nP(B) = 2/3\nP(A and B)", ["0.37", "2/3"], ["0.36", "0.7001"]),
        ("c ~ choice(1, 2)\nx ~ choice(1..c)\nP(x = 1 | each c)", ["1", "1/2"], ["1/2", "1"]),
    ],
)
def test_ends_and_cells_are_marked_one_by_one(text, right, wrong):
    for guesses, verdict in ((right, "right"), (wrong, "wrong")):
        assert [mark["verdict"] for mark in marked(source(text), 0, guesses)] == [verdict] * 2


def test_only_plain_numbers_get_sliders():
    text = "a = 2 % # rare\nb = 1 - a\nc  =  -3\nd = 1 / 3\nn = 5\nvary n in 4..8 step 2\nl = [1]"
    sliders = answers(source(text))["sliders"]
    assert [(slider["lead"], slider["written"]) for slider in sliders] == [
        ("a = ", "2 %"),
        ("c  =  ", "-3"),
        ("d = ", "1 / 3"),
        ("n = ", "5"),
    ]
    assert sliders[-1]["stops"] == ["4", "5", "6", "8"]


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("90%", ("0%", "100%")),
        ("0.5", ("0.0", "1.0")),
        ("0.01%", ("0.00%", "1.00%")),
        ("99.9%", ("0.0%", "100.0%")),
        ("1/1000", ("0", "1/10")),
        ("30", ("0", "100")),
        ("0", ("0", "10")),
        ("-2.5", ("-10.0", "10.0")),
        ("1_000_000", ("0", "10000000")),
    ],
)
def test_a_sliders_stops_are_in_order_and_hold_its_number(written, ends):
    found = stops(written)
    values = [Fraction(stop.rstrip("%")) for stop in found]
    assert (found[0], found[-1]) == ends
    assert written in found
    assert values == sorted(set(values))
    assert len(found) < 1_010


def test_a_network_has_the_bars_of_its_observations(folder):
    text = served(folder).open("lawn.bif")["text"] + "observe wet  # this morning"
    cards = {card["name"]: card for card in answers(source(text, folder))["network"]["cards"]}
    assert cards["rain"]["states"][0]["share"] == pytest.approx(0.2 / (0.2 + 0.8 * 0.5 * 0.75))
    assert cards["rain"]["states"][0]["line"] == "observe rain = yes"
    assert (cards["grass"]["seen"], cards["grass"]["line"]) == (
        "wet",
        "observe wet  # this morning",
    )


@pytest.mark.parametrize(("last", "kind"), [("9 %", "false_alarms"), ("0.91", "specificity")])
@pytest.mark.parametrize("condition", ["flu", "high blood pressure", "not", "a`b-c\n#"])
def test_the_form_for_a_test(condition, last, kind):
    text = base_rate_problem(condition, "X-ray", "1 in 100", "9/10", last, kind)
    assert first_answer(text).value == Fraction(10, 109)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"sensitivity": "90"}, "write 90%"),
        ({"base_rate": "1"}, "write 1%"),
        ({"base_rate": "0,5"}, "not a number"),
        ({"otherwise": ""}, "is missing"),
        ({"result": "flu"}, "two things are called flu"),
        ({"sensitivity": "0", "otherwise": "0"}, "probability 0|cannot happen|impossible"),
    ],
)
def test_the_form_refuses_a_slip(changed, message):
    fields = {"condition": "flu", "result": "positive", "base_rate": "1%", "sensitivity": "90%"}
    fields |= {"otherwise": "9%", "otherwise_is": "false_alarms"} | changed
    with pytest.raises(bw.BayesworkError, match=message):
        base_rate_problem(**fields)


@pytest.mark.parametrize(
    ("priors", "posterior"),
    [(["25%", "3/4"], Fraction(2, 5)), (["1", "3"], Fraction(2, 5)), (["", ""], Fraction(2, 3))],
)
@pytest.mark.parametrize("name", ["old", "1", "rest", "else", 'a"b'])
def test_the_form_for_a_table(name, priors, posterior):
    text = hypotheses_problem("box", "red", [name, "new", ""], [*priors, ""], ["0.8", "0.4", " "])
    assert first_answer(text)[name] == posterior


def test_priors_that_do_not_add_up_are_refused():
    with pytest.raises(bw.BayesworkError) as refusal:
        hypotheses_problem("box", "red", ["a", "b"], ["0.5", "0.4"], ["1", "1"])
    assert refusal.value.kind == "model"
