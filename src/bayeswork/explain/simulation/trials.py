"""A simulation's estimates beside the exact answers, as a table and as plain data."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from decimal import Decimal

from bayeswork.explain.steps import Cell, Grid, Step, Work, text_cells
from bayeswork.explain.symbols import to_math
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Evidence, Expr, Measure, rewrite
from bayeswork.model.laws import Density
from bayeswork.model.numbers import SHOWN_DIGITS, Number, Real, decimal_text, to_float
from bayeswork.model.problem import Problem
from bayeswork.model.spelling import spell
from bayeswork.simulate.estimates import Estimate

_MOST_ROWS = 30
_FEW_PLAYS = 30
_FEWEST_DIGITS = 4
_HEADER = text_cells("", "exact", "plays kept", "simulated", "95% interval")


@dataclass(frozen=True, slots=True)
class Row:
    quantity: Expr
    exact: Number | Bounds
    estimate: Estimate

    @property
    def covers(self) -> bool:
        """Whether the exact answer is in the interval, give or take rounding."""
        if isinstance(self.exact, Bounds):
            return False
        exact, low, high = to_float(self.exact), self.estimate.low, self.estimate.high
        return low <= exact <= high or math.isclose(exact, low) or math.isclose(exact, high)


@dataclass(frozen=True, slots=True)
class Trial:
    """One question's rows, and why any part of it has none."""

    problem: Problem
    plays: int
    seed: int
    rows: tuple[Row, ...]
    obstacles: tuple[str, ...]

    @property
    def work(self) -> Work:
        remarks = tuple(Step("simulation", (), remark=(remark,)) for remark in self._remarks())
        if not self.rows:
            return remarks
        by_hits = sorted(enumerate(self.rows), key=lambda pair: -(pair[1].estimate.hits or 0))
        cells = tuple(self._cells(row) for _, row in sorted(by_hits[:_MOST_ROWS]))
        caption = (f"Simulation: {self.plays:,} plays, seed {self.seed}",)
        return (Grid(caption, _HEADER, cells), *remarks)

    @property
    def data(self) -> dict[str, object]:
        return {
            "plays": self.plays,
            "seed": self.seed,
            "estimates": [_row_data(row) for row in self.rows],
            "remarks": list(self._remarks()),
        }

    def _cells(self, row: Row) -> tuple[Cell, ...]:
        found = row.estimate
        hits = "" if found.hits is None else f"{found.hits:,} of "
        worth = "" if found.effective is None else f" (worth {found.effective:,.0f})"
        value, low, high, exact = _figures(found, row.exact)
        return (
            (to_math(_as_asked(row.quantity), self.problem),),
            (exact,),
            (f"{hits}{found.kept:,}{worth}",),
            (value,),
            (f"{low} to {high}",),
        )

    def _remarks(self) -> Iterator[str]:
        yield from (f"Not simulated: {obstacle}." for obstacle in self.obstacles)
        found = [row.estimate for row in self.rows]
        if len(found) > _MOST_ROWS:
            yield f"The table shows the {_MOST_ROWS} commonest of {len(found):,} outcomes."
        if (fewest := min((each.plays for each in found), default=self.plays)) < self.plays:
            yield f"Only the first {fewest:,} plays are used here, to bound the memory needed."
        if any(each.effective is not None for each in found):
            yield 'The plays are weighted by the evidence; "worth" is their effective number.'
        if any(each.is_near for each in found):
            yield "No play hits a derived continuous value exactly, so those very near it are kept."
        if any((each.effective or each.kept) < _FEW_PLAYS for each in found):
            yield "So few plays count that this says little: make more of them."
        elif missed := sum(not row.covers for row in self.rows):
            variables = self.problem.variables.values()
            which = "the exact answer" if len(found) == 1 else f"{missed} of the exact answers"
            yield f"The interval misses {which}, as about 1 in 20 will by chance."
            if any(isinstance(v.law, Density) and v.law.names[1:] for v in variables):
                yield "A joint density is drawn from a grid, whose error the interval leaves out."


def _as_asked(quantity: Expr) -> Expr:
    """The quantity as a question below the `observe` lines would put it."""

    def shorter(part: Expr) -> Expr | None:
        if not isinstance(part, Measure):
            return None
        return replace(part, evidence=Evidence(given=part.evidence.given))

    return rewrite(quantity, shorter)


def _figures(found: Estimate, exact: Number | Bounds) -> tuple[str, ...]:
    """An estimate, its ends and the exact answer, to about as many digits as tell the ends apart.

    >>> _figures(Estimate(0.642931, 0.641234, 0.644618, plays=10**6, kept=311_000), 1)
    ('0.6429', '0.6412', '0.6446', '1')
    """
    width, size = found.high - found.low, max(abs(found.low), abs(found.high))
    needed = math.ceil(math.log10(size / width)) + 1 if 0 < width < math.inf else 0
    digits = min(max(needed, _FEWEST_DIGITS), SHOWN_DIGITS)
    figures = (Real(Decimal(figure)) for figure in (found.value, found.low, found.high))
    shown = "open" if isinstance(exact, Bounds) else decimal_text(exact, digits)
    return (*(decimal_text(figure, digits) for figure in figures), shown)


def _row_data(row: Row) -> dict[str, object]:
    # JSON has no infinity, so an end that is not there is null.
    figures = {
        key: None if figure is None or math.isinf(figure) else figure
        for key, figure in asdict(row.estimate).items()
    }
    return {"quantity": spell(_as_asked(row.quantity)), **figures, "covers": row.covers}
