"""Values that are infinite, or too large or too small for a float."""

import math

import pytest
from click.testing import CliRunner

from bayeswork.cli import main
from tests.simulate.test_frequencies import is_near, trials_of

pytestmark = pytest.mark.filterwarnings("error")

EXTREMES = ["inf", "-inf", "log(0)", "1e5000", "-1e5000", "1e308", "1e-5000"]
QUESTIONS = ["P(x)", "E(x)", "Var(x)", "median(x)", "interval(x, 90%)", "E(x) / 1e5000"]


@pytest.mark.parametrize("value", EXTREMES)
@pytest.mark.parametrize("story", ["x ~ choice({})", "x ~ choice(1, 2, {})", 'cases "t.csv"'])
def test_the_command_answers_or_refuses(tmp_path, story, value):
    (tmp_path / "t.csv").write_text(f"x\n{value}\n{value}\n")
    file = tmp_path / "a.bayes"
    for question in QUESTIONS:
        file.write_text(f"{story.format(value)}\n{question}")
        run = CliRunner().invoke(main, ["solve", str(file), "--simulate", "100"])
        assert isinstance(run.exception, SystemExit | None)
        assert "imulat" in run.output if run.exit_code == 0 else "a.bayes, line" in run.output


@pytest.mark.parametrize(
    "text",
    [
        "x ~ choice(-1e5000, 1, 2)\nmedian(x)",
        "x ~ choice(-1e200, 1, 2)\nmedian(x)",
        "x ~ choice(-inf, 1, inf)\nmedian(x)",
        "k ~ choice(1..3)\nE(k * 1e200)\nSD(k * 1e200)",
        "k ~ choice(1..3)\nE(k * 1e-200) * 1e200\nSD(k * 1e-200) * 1e200",
        "k ~ choice(1..3)\nx ~ weights(a: k * 1e-5000, b: 1e-5000)\nP(x)",
        "k ~ choice(1..3)\nx ~ weights(a: k * 1e5000, b: 1e5000)\nP(x)",
    ],
)
def test_what_floats_can_estimate_is_estimated(text):
    for trial in trials_of(text):
        assert trial.rows
        assert all(map(is_near, trial.rows))
        assert all(math.isfinite(row.estimate.high) for row in trial.rows)


@pytest.mark.parametrize(
    "text",
    [
        "x ~ choice(1e5000)\nE(x)",
        "x ~ choice(1e5000)\nE(x) / 1e5000",
        "x ~ choice(1, 1e5000, 2e5000)\nmedian(x)",
        "x ~ choice(1, 1e200)\nVar(x)",
        "x[2] ~ urn(a: 1e5000, b: 1) without replacement\nP(x[2])",
        "n(all) = 1e5000\nn(a) = 0\nn(a)",
    ],
)
def test_what_they_cannot_is_said(text):
    (trial,) = trials_of(text)
    assert trial.obstacles == ("the numbers here are too large for floating point",)
