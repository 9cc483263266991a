"""`bayeswork solve`: a problem's answers and their work."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayeswork.cli.examples import example_names
from bayeswork.cli.failures import reported
from bayeswork.cli.options import DEPTHS, FILE, exact_option, read_script, style_option
from bayeswork.explain.manner import Depth, Style
from bayeswork.render.formats import FORMATS, document

if TYPE_CHECKING:
    from bayeswork.answers.results import Solution
    from bayeswork.answers.solver import Solver
    from bayeswork.api.loading import Script
    from bayeswork.render.blocks import Page
    from bayeswork.render.page import Worked


@click.command("solve")
@click.argument("file", type=FILE, required=False)
@click.option(
    "--example", metavar="NAME", shell_complete=example_names, help="Solve a bundled problem."
)
@click.option("--ask", "asks", metavar="QUESTION", multiple=True, help="Ask this too. Repeatable.")
@click.option(
    "--work",
    "depth",
    type=DEPTHS,
    help="How much work to show.  [default: normal; none with --json]",
)
@style_option
@click.option(
    "--format",
    type=click.Choice(list(FORMATS.values()), case_sensitive=False),
    help="How to write the answers.  [default: text]",
)
@click.option("--json", "as_json", is_flag=True, help="Write the answers as JSON.")
@click.option(
    "--simulate",
    "plays",
    metavar="N",
    type=click.IntRange(min=1),
    help="Check each answer by playing the story N times.",
)
@click.option(
    "--seed", metavar="S", type=click.IntRange(min=0), help="Seed the plays; 0 if not given."
)
@exact_option
def command(
    file: str | None,
    example: str | None,
    asks: tuple[str, ...],
    depth: Depth | None,
    style: Style,
    format: str | None,
    as_json: bool,
    plays: int | None,
    seed: int | None,
    exact: bool,
) -> None:
    """Answer the questions in FILE, and show the work.

    FILE is a .bayes problem, a network file, or - for standard input.
    """
    if (file is None) == (example is None):
        raise click.UsageError("Give either a FILE or --example NAME, such as --example jars.")
    if as_json and format:
        raise click.UsageError("Give either --json or --format.")
    if seed is not None and plays is None:
        raise click.UsageError("--seed is for a simulation: add --simulate N.")
    with reported(as_json):
        from bayeswork.api.examples import example as example_text
        from bayeswork.api.loading import parse_script
        from bayeswork.api.solving import simulated, solver_for, worked_out

        source = "" if example is None else example_text(example)
        script = parse_script(source) if file is None else read_script(file)
        solver = solver_for(script, exact or None)
        solutions = _solutions(script, solver, asks)
        answers = worked_out(solver, solutions, depth or ("none" if as_json else "normal"), style)
        if plays:
            from bayeswork.cli.progress import progress_bar

            with progress_bar("Playing") as progress:
                answers = simulated(solver, answers, plays, seed or 0, progress)
        if as_json:
            from bayeswork.render import json

            click.echo(json.write(answers, script.problem.warnings), nl=False)
        else:
            _print(solver, answers, source, format or "text", example or Path(file or "").stem)


def _solutions(script: "Script", solver: "Solver", asks: tuple[str, ...]) -> "list[Solution]":
    asked = [script.question(ask, "--ask") for ask in asks]
    solutions = [solver.solve(question) for question in script.problem.questions]
    # A question from outside the file is on none of its lines.
    return solutions + [replace(solver.solve(q), question=replace(q, place=None)) for q in asked]


def _print(solver: "Solver", answers: "list[Worked]", source: str, format: str, title: str) -> None:
    from bayeswork.api.solving import problem_page
    from bayeswork.cli.terminal import terminal_of
    from bayeswork.render.blocks import Verbatim

    terminal = terminal_of(sys.stdout)
    draws_lines = format != "latex" and terminal.draws_lines
    page: Page = problem_page(solver, answers, ascii_only=not draws_lines)
    text = document((Verbatim(source), *page) if source else page, format, title, terminal)
    # The other formats are files, in UTF-8 whatever the locale.
    click.echo(text if format == "text" else text.encode(), nl=False)
