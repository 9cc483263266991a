"""What each oversized input of the tests costs to refuse, as the command in 1 GB.

Run with: uv run benchmarks/refusals.py [NAME]...
It needs Linux, and exits with 1 if any input is answered, or is refused late or in other words.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MOST_SECONDS = 2
INPUTS = runpy.run_path(str(Path(__file__).parents[1] / "tests/limits/oversized.py"))


class Refusal(NamedTuple):
    seconds: float
    megabytes: float
    is_right: bool


def refusal(folder: Path, file: str, content: bytes, words: str, *options: str) -> Refusal:
    (path := folder / file).write_bytes(content)
    command = INPUTS["capped_solve"](str(path), *options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        said = " ".join(child.stdout.read().decode().split())
        _, status, usage = os.wait4(child.pid, 0)
    is_right = os.waitstatus_to_exitcode(status) == 1 and words in said
    return Refusal(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, is_right)


def main(names: list[str]) -> int:
    inputs = {
        name: ("p.bayes", text.encode(), words)
        for name, (text, words) in INPUTS["PROBLEMS"].items()
    } | {
        name: (name, content, words, "--ask", INPUTS["LAST_TWENTY"])
        for name, (content, words) in INPUTS["NETWORKS"].items()
    }
    found = []
    print(f"{'':28}{'seconds':>8}{'MB':>6}")
    with tempfile.TemporaryDirectory() as folder:
        for name in names or inputs:
            found.append(one := refusal(Path(folder), *inputs[name]))
            remark = "" if one.is_right else "  not refused as it should be"
            print(f"{name:28}{one.seconds:8.2f}{one.megabytes:6.0f}{remark}", flush=True)
    seconds, megabytes, are_right = zip(*found, strict=True)
    print(f"{'the worst':28}{max(seconds):8.2f}{max(megabytes):6.0f}")
    return max(seconds) > MOST_SECONDS or not all(are_right)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
