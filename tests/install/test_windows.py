"""What differs on Windows, as far as it can be imitated elsewhere."""

import errno
import os
import subprocess
import sys
from fractions import Fraction

import pytest

import bayeswork as bw
from bayeswork.cli.failures import PIPE_CLOSED, REFUSED, reported

PROBLEM = """\
town ~ {"Łódź": 0.5, "東京": 0.5}
rain ~ bernoulli(if town = "東京" then 0.2 else 0.6)
show tree(town, rain)
P(town | rain)
"""


# Redirected output has the system's code page. The Japanese one has lines, but lacks other signs.
@pytest.mark.parametrize(
    ("command", "code_page"),
    [
        (["solve", "Łódź.bayes"], "cp1252"),
        (["solve", "Łódź.bayes"], "cp932"),
        (["draw", "Łódź.bayes", "tree(town, rain)"], "cp932"),
        (["worksheet", "Łódź.bayes", "-o", "Łódź", "--format", "moodle"], "cp1252"),
    ],
)
def test_output_suits_the_code_page(command, code_page, tmp_path):
    (tmp_path / "Łódź.bayes").write_text(PROBLEM, encoding="utf-8-sig", newline="\r\n")
    done = subprocess.run(
        [sys.executable, "-m", "bayeswork", *command],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": code_page},
        capture_output=True,
        encoding=code_page,
    )
    assert done.returncode == 0, done.stderr
    assert "Lodz" in done.stdout.replace("ó", "o")


@pytest.mark.parametrize(("platform", "status"), [("win32", PIPE_CLOSED), ("linux", REFUSED)])
def test_an_invalid_argument_is_a_closed_pipe_only_on_windows(platform, status, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr("bayeswork.cli.failures._say", lambda *_: None)
    monkeypatch.setattr(sys, "__stdout__", None)
    with pytest.raises(SystemExit) as ended, reported():
        raise OSError(errno.EINVAL, "Invalid argument")
    assert ended.value.code == status


def test_a_problem_written_by_powershell_is_read(tmp_path):
    (path := tmp_path / "p.bayes").write_text(PROBLEM, encoding="utf-16", newline="\r\n")
    assert bw.load(path).ask('P(town = "Łódź" | rain)').value == Fraction(3, 4)
