"""Results as tables, and long tables folded to what a reader can take in."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bayeswork.answers.results import Combination, Distribution, Table, Updates
from bayeswork.explain.notation import Dots, Fenced, Infix, Math, Numeral, Words
from bayeswork.explain.steps import Cell, Grid, text_cells
from bayeswork.explain.symbols import to_math
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Expr, Literal, Observation
from bayeswork.model.numbers import Number, Real, to_decimal
from bayeswork.model.spelling import spell
from bayeswork.model.values import value_text
from bayeswork.model.wording import series
from bayeswork.render.numerals import number_words

MOST_ROWS = 40
MOST_COLUMNS = 20
# What is left of a table that has more.
_MOST_TIES = 4
_KEPT_ROWS = 20
_KEPT_UPDATES = 6

UPDATE_HEADER = text_cells("step", "observation", "probability", "surprise in bits")


def side_by_side(exprs: Iterable[Expr]) -> Math:
    return Infix(",", tuple(map(to_math, exprs)))


def combination_text(values: Combination) -> str:
    return ", ".join(map(value_text, values))


def observation_words(observation: Observation) -> Words:
    if observation.likelihood is None:
        return (to_math(observation.subject),)
    weights = (Infix(":", (to_math(Literal(v)), to_math(w))) for v, w in observation.likelihood)
    report = Fenced(Infix(",", tuple(weights)), "{}")
    return (to_math(observation.subject), " with likelihood ", report)


def explanation_grid(best: Distribution) -> Grid:
    """A row for every variable, and a column for each of the first few ties."""
    ties = [values for values, _ in best.outcomes[:_MOST_TIES]]
    names = ["value"] if len(ties) == 1 else [f"tie {at}" for at in range(1, len(ties) + 1)]
    rows = zip(
        map(spell, best.subjects), *(map(value_text, values) for values in ties), strict=True
    )
    caption = (f"The first {len(ties)} ties",) if len(best.outcomes) > len(ties) else ()
    return Grid(caption, text_cells("variable", *names), tuple(text_cells(*row) for row in rows))


def distribution_grid(distribution: Distribution) -> Grid:
    """A row an outcome. A long one keeps its most probable outcomes, in their order."""
    outcomes, subjects = distribution.outcomes, distribution.subjects
    # An endless distribution is never whole, so nothing is gained by its least likely values.
    most = _KEPT_ROWS if distribution.tail else MOST_ROWS
    kept = _most_probable([probability for _, probability in outcomes], most)
    rows: list[tuple[Cell, ...]] = [
        (*((value_text(value),) for value in outcomes[at][0]), outcomes[at][1]) for at in kept
    ]
    others = len(outcomes) - len(kept)
    if others or distribution.tail:
        rest = 1 - sum(outcomes[at][1] for at in kept)
        if isinstance(rest, Real):
            # Taking away saves adding thousands of long fractions, but loses rounded digits.
            left_out = set(range(len(outcomes))).difference(kept)
            rest = sum((outcomes[at][1] for at in left_out), distribution.tail)
        label = "all others" if distribution.tail else f"{others:,} others"
        rows.append(((label,), *[None] * (len(subjects) - 1), rest))
    caption = (f"the {len(kept)} most probable values",) if others else ("the distribution",)
    return Grid(caption, (*((to_math(s),) for s in subjects), ("probability",)), tuple(rows))


def table_grid(table: Table) -> Grid:
    """A row a case and a column an outcome; with only one case, a row an outcome."""
    names = [(combination_text(column),) for column in table.columns]
    if not table.each:
        ((_, cells),) = table.rows
        rows = tuple((name, quantity_cell(cell)) for name, cell in zip(names, cells, strict=True))
        return Grid((), ((side_by_side(table.subjects),), ("probability",)), rows)
    subjects = side_by_side(table.subjects)
    of_event = table.columns == ((True,),)
    return Grid(
        () if of_event else ("the probability of each value of ", subjects),
        ((side_by_side(table.each),), *([("probability of ", subjects)] if of_event else names)),
        tuple(
            ((combination_text(case),), *map(quantity_cell, cells)) for case, cells in table.rows
        ),
    )


def quantity_cell(cell: Number | Bounds | None) -> Cell:
    if cell is None:
        return ("undefined",)
    if isinstance(cell, Bounds):
        brackets = ("[" if cell.low_reached else "(") + ("]" if cell.high_reached else ")")
        return ("in ", Fenced(Infix(",", (Numeral(cell.low), Numeral(cell.high))), brackets))
    return cell


def weight_cell(evidence: Number, surprise: Number | None) -> Cell:
    """An observation's probability, or with no surprise its mere weight."""
    return ("weight ", *number_words(evidence)) if surprise is None else evidence


def observations_grid(updates: Updates) -> Grid:
    """Each observation, its probability given the earlier ones, and its surprise."""
    rows: list[tuple[Cell, ...]] = []
    for count, update in enumerate(updates.steps, 1):
        seen = series(map(observation_words, update.table.observations), ", ")
        weight = weight_cell(update.table.evidence, update.surprise)
        rows.append(((str(count),), seen, weight, update.surprise))
    return Grid((), UPDATE_HEADER, tuple(rows))


def beliefs_grid(updates: Updates) -> Grid:
    """A row a hypothesis: its prior, then its posterior after each of the last few steps."""
    outcomes = updates.prior.outcomes
    steps = list(enumerate(updates.steps, 1))[-_KEPT_UPDATES:]
    beliefs = [
        dict(outcomes),
        *(dict(zip(step.table.hypotheses, step.table.posterior, strict=True)) for _, step in steps),
    ]
    hypotheses = list(dict.fromkeys(hypothesis for belief in beliefs for hypothesis in belief))
    kept = [hypotheses[at] for at in _most_probable([beliefs[-1].get(h, 0) for h in hypotheses])]
    cuts = []
    if len(kept) < len(hypotheses):
        cuts.append(f"the {len(kept)} values that end most probable")
    if len(steps) < len(updates.steps):
        cuts.append(f"the last {len(steps)} of {len(updates.steps):,} steps")
    return Grid(
        (f"Showing {' and '.join(cuts)}",) if cuts else (),
        ((side_by_side(updates.prior.subjects),), ("prior",), *((f"after {n}",) for n, _ in steps)),
        tuple(((combination_text(h),), *(belief.get(h) for belief in beliefs)) for h in kept),
    )


def _most_probable(probabilities: Sequence[Number], most: int = MOST_ROWS) -> Sequence[int]:
    positions = range(len(probabilities))
    if len(positions) <= most:
        return positions
    return sorted(
        heapq.nlargest(_KEPT_ROWS, positions, key=lambda at: to_decimal(probabilities[at]))
    )


def folded(grid: Grid) -> Grid:
    """The table without its middle rows and last columns, if it has too many, saying so."""
    rows, spare = grid.rows, len(grid.header) - MOST_COLUMNS
    if len(rows) > MOST_ROWS + 1:
        end = _KEPT_ROWS // 2
        gap: Words = (Dots(), f" {len(rows) - 2 * end:,} more")
        rows = (*rows[:end], (gap,), *rows[-end:])
    if spare <= 1:
        return replace(grid, rows=rows)
    header = (*grid.header[:MOST_COLUMNS], (Dots(), f" {spare:,} more"))
    narrow = tuple(row[:MOST_COLUMNS] for row in rows)
    return Grid(grid.caption, header, narrow, grid.footer[:MOST_COLUMNS])
