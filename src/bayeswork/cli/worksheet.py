"""`bayeswork worksheet`: variants of a problem for students, with their keys."""

import sys
from pathlib import Path

import click

from bayeswork.cli.options import DEPTHS, FILE, read_script, style_option
from bayeswork.explain.manner import Depth, Style
from bayeswork.model import limits
from bayeswork.render.formats import REPORT_FORMATS


@click.command("worksheet")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="DIR", type=click.Path(), required=True, help="The folder to fill."
)
@click.option(
    "--variants",
    type=click.IntRange(1, limits.VARIANTS),
    default=1,
    show_default=True,
    help="How many different sheets to make.",
)
@click.option("--seed", default=1, show_default=True, help="Another seed draws other numbers.")
@click.option(
    "--format",
    type=click.Choice([*sorted(REPORT_FORMATS.values()), "moodle"], case_sensitive=False),
    default="html",
    show_default=True,
)
@click.option("--title", help="The sheet's heading.  [default: from the name of FILE]")
@click.option(
    "--work", "depth", type=DEPTHS, default="normal", show_default=True, help="How much keys show."
)
@style_option
@click.option("--force", is_flag=True, help="Replace an earlier worksheet in DIR.")
def command(
    files: tuple[str, ...],
    output: str,
    variants: int,
    seed: int,
    format: str,
    title: str | None,
    depth: Depth,
    style: Style,
    force: bool,
) -> None:
    """Make sheets for students, their keys, and a table of all the answers.

    The variants redraw each constant that has a `vary` line. Several FILEs make one sheet.
    """
    from bayeswork.api.reports import title_of
    from bayeswork.api.worksheets.worksheet import Worksheet, write_worksheet
    from bayeswork.cli.progress import progress_bar
    from bayeswork.cli.terminal import remark, terminal_of

    problems = [("Problem" if f == "-" else title_of(Path(f)), read_script(f)) for f in files]
    title = title or ("Worksheet" if files[1:] or "-" in files else problems[0][0])
    worksheet = Worksheet(title, problems, variants, seed, format, depth, style)
    with progress_bar("Making variants") as advance:
        made = write_worksheet(worksheet, Path(output), force=force, progress=advance)
    for warning in made.warnings:
        remark(f"Warning: {warning}")
    summary = f"Wrote {variants} variant{'s' * (variants > 1)} to {output}"
    click.echo(terminal_of(sys.stdout).safe(summary))
