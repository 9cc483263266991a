"""Past a limit there is a refusal that names it, and it needs little time or memory."""

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import bayeswork as bw
from bayeswork.model import limits
from tests.known_answers import solved
from tests.limits.oversized import LAST_TWENTY, NETWORKS, PROBLEMS, capped_solve
from tests.workbooks import write_workbook

capped = pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")


def refusal(*arguments):
    done = subprocess.run(capped_solve(*arguments), capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    return " ".join((done.stdout + done.stderr).split())


@capped
@pytest.mark.slow
@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problem(tmp_path, name):
    text, words = PROBLEMS[name]
    (path := tmp_path / "p.bayes").write_text(text)
    assert words in refusal(path)


@capped
@pytest.mark.slow
@pytest.mark.parametrize("name", NETWORKS)
def test_a_network(tmp_path, name):
    content, words = NETWORKS[name]
    (path := tmp_path / name).write_bytes(content)
    assert words in refusal(path, "--ask", LAST_TWENTY)


@pytest.mark.parametrize(
    ("limit", "words"), [("WORKBOOK_BYTES", "unpacked"), ("SHEET_CELLS", "spans")]
)
def test_a_workbook(tmp_path, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 100)
    write_workbook(tmp_path / "t.xlsx", {"Z9": "><v>2</v>"})
    with pytest.raises(bw.BayesworkError, match=words):
        bw.parse('cases "t.xlsx"', tmp_path)


def test_too_many_nodes_in_all(monkeypatch):
    monkeypatch.setattr(limits, "QUERY_NODES", 500)
    model = bw.parse("s[40] ~ choice(0, 1)")
    with pytest.raises(bw.BayesworkError, match="500 draws"):
        model.ask("Var(sum(sum(s[i] * s[j] for j in 1..40) for i in 1..40))")


def test_a_refused_search_of_facts_spoils_no_later_answer(monkeypatch):
    facts = "P(A) = 0.7\nP(B) = 0.6\nP(C) = 0.9\nP(A and B and C) < 1"
    refused = 0
    for steps in range(0, 200, 10):
        model = bw.parse(facts)
        model.ask("P(A)")
        with monkeypatch.context() as patch:
            patch.setattr(limits, "FACT_STEPS", steps)
            try:
                model.ask("P(A or not B | C)")
            except bw.BayesworkError:
                refused += 1
        bounds = model.ask("P(A and B and C)")
        assert (bounds.low, bounds.high) == (Fraction(1, 5), Fraction(3, 5))
    assert refused


def test_a_question_about_the_start_of_a_long_chain_is_answered():
    assert bw.parse("x[i in 1..10^6] ~ bernoulli(1/i)").ask("P(x[4])").value == 0.25


def test_slips_are_tried_only_as_far_as_their_rows_allow(monkeypatch):
    text = "x ~ choice(1..6)\ncheck P(x = 6 | x > 3) = 1"
    assert solved("-", text=text)["answers"][0]["slips"]
    monkeypatch.setattr(limits, "SLIP_ROWS", -1)
    (answer,) = solved("-", text=text)["answers"]
    assert (answer["value"], answer["slips"]) == (False, [])


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    stated = set(re.findall(r"\d+(?:,\d{3})*(?: MB)?", page))
    for name, most in vars(limits).items():
        if name.isupper():
            assert (f"{most // 10**6:,} MB" if "BYTES" in name else f"{most:,}") in stated, name
