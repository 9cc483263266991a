"""An expression in the work says what the problem's did."""

import pytest

import bayeswork as bw


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("P((x[1] = 1) = (x[2] = 1))", "P((x[1] = 1) = (x[2] = 1))"),
        ("P((x[1] < 2) != (x[2] in {1, 2}))", "P((x[1] < 2) ≠ (x[2] in {1, 2}))"),
        ("E(sum(i * x[i] for i in 1..3))", "E(sum(i × x[i] for i in 1..3))"),
        ("P(1 < x[1] + x[2] <= 3)", "P(1 < x[1] + x[2] ≤ 3)"),
        ("P(x[1] = 1, x[2] = 1, x[3] = 1)", "P(all(x[1..3] = 1))"),
        ("P(x[1] = 1, x[3] = 1, x[2] = 1)", "P(x[1] = 1 and x[3] = 1 and x[2] = 1)"),
        ("E(x[1] / 2 + 2000000)", "8000003/4 = 2000000.75"),
    ],
)
def test_the_work_keeps_the_meaning(question, line):
    work = bw.parse("x[3] ~ choice(1..2)").ask(question).work()
    _, _, *lines = repr(work).splitlines()
    assert line in "\n".join(lines)


def test_a_rounded_value_is_never_called_equal():
    work = bw.parse("x ~ choice(1, 2)").ask("E(sqrt(x))").work()
    assert "≈ 1 × 1/2 + 1.414214 × 1/2" in repr(work)


def test_an_unknown_takes_a_letter_that_the_problem_leaves_free():
    model = bw.parse("P(B | x) = 0.9\nP(B | not x) = 0.2\nP(B) = 0.41")
    work = repr(model.ask("P(x)").work())
    assert "Let y = P(x)" in work
    assert "Solve for y" in work
