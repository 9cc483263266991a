import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import bayeswork as bw
from bayeswork.render.characters import width

DIE = "die ~ choice(1..6)\n"
TEST = "P(ill) = 1%\nP(pos | ill) = 90%\nP(pos | not ill) = 9%\n"
COMMAND = [sys.executable, "-m", "bayeswork"]
JARS = [*COMMAND, "solve", "--example", "jars"]


@pytest.fixture
def answers(run):
    def solve(problem, *options):
        result = run("solve", "-", "--json", *options, problem=problem)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["answers"]

    return solve


@pytest.mark.parametrize("name", bw.examples())
def test_every_example_solves_within_eighty_columns(run, name):
    source = run("examples", name).stdout
    result = run("solve", "-", problem=source)
    assert result.exit_code == 0, result.output
    assert result.stdout.count("Answer") == len(bw.parse(source).answers()) > 0
    assert max(map(width, (source + result.stdout).splitlines())) <= 80
    assert "\n> " in source
    assert name in run("examples").stdout


def test_the_jar_problem_shows_its_numbers_its_table_and_its_answer(run):
    printed = run("solve", "--example", "jars").stdout
    assert all(part in printed for part in ("30/50", "likelihood", "9/14 ≈ 0.6429"))
    assert "likelihood" not in run("solve", "--example", "jars", "--work", "none").stdout


@pytest.mark.parametrize(
    ("format", "mark"), [("markdown", "$$"), ("latex", r"\end{document}"), ("html", "<mfrac>")]
)
def test_each_format(run, format, mark):
    assert mark in run("solve", "-", "--format", format, problem=TEST + "P(ill | pos)").stdout


def test_json_has_work_only_on_request(answers):
    (plain,) = answers(TEST + "P(ill | pos)")
    assert plain == {
        "question": "P(ill | pos)",
        "line": 4,
        "kind": "number",
        "exact": "10/109",
        "decimal": "0.091743119266055",
        "notes": [],
    }
    (worked,) = answers(TEST + "P(ill | pos)", "--work", "normal")
    assert worked["steps"][-1]["value"] == "10/109"


def test_json_names_every_kind(answers):
    asked = ["P(die)", "interval(die, 50%)", "mode(die)", "check E(die) = 7/2", "updates(die)"]
    found = answers(DIE + "observe die > 0\n" + "\n".join([*asked, "P(die > 3 | each die)"]))
    kinds = ["distribution", "interval", "choice", "truth", "updates", "table"]
    assert [answer["kind"] for answer in found] == kinds
    (bounds,) = answers("P(A) = 0.7\nP(B) = 0.5\nP(A and B)")
    assert (bounds["kind"], bounds["low"]["exact"], bounds["high"]["exact"]) == (
        "bounds",
        "1/5",
        "1/2",
    )


def test_questions_from_outside_come_after_the_whole_file(answers):
    found = answers(DIE + "P(die = 6)\nobserve die > 4", "--ask", "P(die = 6)", "--ask", "E(die)")
    assert [(a["line"], a["exact"]) for a in found] == [(2, "1/6"), (None, "1/2"), (None, "11/2")]


def test_ask_cannot_slip_in_a_fact(run):
    assert run("solve", "-", "--ask", "P(B) = 0.2", problem="P(A) = 0.1").exit_code == 1


def test_a_wrong_claim_has_its_slips_even_without_work(answers):
    (answer,) = answers(TEST + "check P(ill | pos) = 90%")
    assert "swapped" in [slip["id"] for slip in answer["slips"]]


def test_a_simulation_repeats_for_its_seed(answers):
    runs = [answers(DIE + "P(die = 6)", "--simulate", 1000, "--seed", seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_a_long_distribution_is_folded_in_text_and_whole_in_json(run, answers):
    problem = "x ~ binomial(200, 1/2)\nP(x)"
    printed = run("solve", "-", "--work", "none", problem=problem).stdout
    assert "181 others" in printed
    assert len(printed.splitlines()) < 40
    assert len(answers(problem)[0]["outcomes"]) == 201


def test_an_inexact_answer_says_so(run):
    printed = run("solve", "-", problem="x ~ poisson(1)\nP(x = 0)").stdout
    assert "Answer: ≈ 0.3678794412 (inexact)" in printed


def test_a_file_without_a_question_suggests_one(run):
    result = run("solve", "-", problem=DIE)
    assert (result.exit_code, "P(die)" in result.stdout) == (0, True)


def test_a_refusal_exits_with_1_in_text_and_in_json(run):
    problem = "ball ~ choice(red, blue)\nP(ball = rde)"
    said = run("solve", "-", problem=problem)
    assert (said.exit_code, said.stdout) == (1, "")
    assert all(part in said.stderr for part in ("line 2", "^^^", '"red"'))
    coded = run("solve", "-", "--json", problem=problem)
    error = json.loads(coded.stdout)["error"]
    assert (coded.exit_code, error["kind"], error["line"]) == (1, "name", 2)


def test_a_missing_file_is_a_refusal(run, tmp_path):
    result = run("solve", tmp_path / "lost.bayes", "--json")
    assert (result.exit_code, json.loads(result.stdout)["error"]["kind"]) == (1, "file")


@pytest.mark.parametrize(
    "arguments",
    ["solve", "solve - --json --format html", "solve - --seed 1", "solve - --work all", "slove"],
)
def test_wrong_usage_exits_with_2(run, arguments):
    assert run(*arguments.split()).exit_code == 2


@pytest.mark.parametrize(
    ("failure", "status", "said"),
    [
        (KeyboardInterrupt(), 130, ""),
        (MemoryError(), 1, "memory"),
        (RecursionError(), 1, "nested"),
        (ZeroDivisionError(), 70, "no fault of yours"),
    ],
)
def test_no_failure_leaves_a_traceback(run, monkeypatch, failure, status, said):
    def fail(*_):
        raise failure

    monkeypatch.setattr("bayeswork.answers.solver.Solver.solve", fail)
    result = run("solve", "--example", "jars")
    assert (result.exit_code, said in result.stderr) == (status, True)


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(JARS, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(JARS, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: cannot write the output: no space left on device\n"


def test_a_plain_solve_suits_an_ascii_pipe_and_imports_nothing_heavy():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(JARS, env=environment, capture_output=True, encoding="ascii")
    assert "9/14 ~ 0.6429" in done.stdout
    assert "\x1b" not in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "matplotlib", "rich", "pandas"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_declines(no_color, coloured):
    screen, line = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*JARS, "--work", "none"], stdout=line, env=environment, check=True)
    printed = os.read(screen, 4096)
    os.close(line)
    os.close(screen)
    assert (b"\x1b[" in printed) == coloured


def test_the_help_the_version_and_completion(run):
    assert all(name in run("--help").stdout for name in ("solve", "examples", "draw", "score"))
    assert run("--version").stdout.startswith("bayeswork 0.")
    typed = {"_BAYESWORK_COMPLETE": "bash_complete", "COMP_WORDS": "bayeswork examples jars"}
    assert run(env=typed | {"COMP_CWORD": "2"}).stdout == "plain,jars\n"
