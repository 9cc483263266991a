"""Cases that fit the facts and reach, or approach, the ends of some bounds."""

from collections.abc import Iterator
from fractions import Fraction

from bayeswork.engine.facts.conflicts import stated
from bayeswork.engine.facts.proofs import distribution
from bayeswork.engine.facts.scope import Case, size
from bayeswork.engine.facts.simplex import Form, mix, value_at
from bayeswork.engine.facts.solver import FactSolver
from bayeswork.engine.facts.system import System
from bayeswork.explain.bounding.regions import Regions
from bayeswork.explain.notation import Math, Name, Numeral, Words
from bayeswork.explain.steps import Cell, Grid, Step, Work
from bayeswork.explain.symbols import joined, to_math
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Expr, conjunction, measures_in
from bayeswork.model.numbers import Number, Real, inexact, is_finite, simplest
from bayeswork.model.problem import Problem

# Past this many linear conditions, the work for a bound is only a summary.
MOST_PREMISES = 150
_MOST_ROWS = 24
_MOST_SPELT_OUT = 4
_TOO_LARGE = Step(
    "cases",
    ("No tighter bounds hold",),
    remark=("Cases that fit the facts come as near as this, but are too large to print.",),
)


def witnesses(
    problem: Problem, facts: FactSolver, regions: Regions, expr: Expr, bounds: Bounds
) -> Work:
    """A table with a column for each end, and why an end that is not reached is not."""
    rest = facts.open_part(expr)
    system = facts.system(rest)
    if len(system.premises) > MOST_PREMISES:
        return (_TOO_LARGE,)
    extremes = facts.extremes(rest)
    columns: list[tuple[str, Number, Form]] = []
    remarks: list[Step] = []
    for name, end, reached in (
        ("least", bounds.low, bounds.low_reached),
        ("greatest", bounds.high, bounds.high_reached),
    ):
        face = extremes.face(end) if is_finite(end) else None
        point = face.simple_point([regions.unit, system.atoms.total]) if face else {}
        if unit := value_at(regions.unit, point):
            columns.append(
                (name if reached else f"{name} (limit)", end, mix((1 / Fraction(unit), point)))
            )
        if is_finite(end) and not reached:
            why = _why_not(problem, system, regions, expr, point)
            title = (Numeral(end), " is approached but never reached")
            remarks.append(Step("limit", title, remark=why))
    return (*_table(problem, system, regions, to_math(expr, problem), columns), *remarks)


def _table(
    problem: Problem,
    system: System,
    regions: Regions,
    quantity: Math,
    columns: list[tuple[str, Number, Form]],
) -> Iterator[Grid | Step]:
    present = frozenset[str]().union(*system.atoms.cliques)
    variables = [variable for name, variable in problem.variables.items() if name in present]
    rows: dict[tuple[int, ...], tuple[Words, list[Cell]]] = {}
    for at, (_, end, point) in enumerate(columns):
        for case, weight in distribution(system.atoms, point):
            order = tuple(variable.values.index(case[variable.name]) for variable in variables)
            _, cells = rows.setdefault(order, (_named(problem, regions, case), [0] * len(columns)))
            cells[at] = inexact(weight) if isinstance(end, Real) else simplest(weight)
    if len(rows) > _MOST_ROWS:
        yield _TOO_LARGE
    elif rows and variables:
        caption = (
            f"{'Counts' if regions.counting else 'Probabilities'} that show no tighter bounds hold"
        )
        if len(rows) < size(problem.variables, present):
            caption += " (regions not listed are empty)"
        yield Grid(
            (caption,),
            (("region",), *((name,) for name, _, _ in columns)),
            tuple((rows[order][0], *rows[order][1]) for order in sorted(rows)),
            ((quantity,), *(end for _, end, _ in columns)),
        )


def _named(problem: Problem, regions: Regions, case: Case) -> Words:
    """A case by all its events or, if they are many, by the exceptions."""
    if len(case) <= _MOST_SPELT_OUT or not all(isinstance(v, bool) for v in case.values()):
        return (joined(",", [to_math(event, problem) for event in regions.events(case)]),)
    mostly = 2 * sum(map(bool, case.values())) > len(case)
    exceptions = [Name(name) for name in problem.variables if case.get(name, mostly) != mostly]
    if not exceptions:
        return ("all" if mostly else "none",)
    return ("all but " if mostly else "only ", joined(",", exceptions))


def _why_not(problem: Problem, system: System, regions: Regions, expr: Expr, point: Form) -> Words:
    """What goes wrong at the limit itself."""
    if point and not value_at(regions.unit, point):
        return ("It comes closer as the population grows without limit.",)
    if point:
        for premise in system.premises:
            if premise.fact is None:
                continue
            if premise.condition.comparison == ">" and not value_at(premise.condition.form, point):
                return (f"At the limit itself, {stated(premise.fact)} just fails.",)
            for measure in measures_in(premise.statement.left, premise.statement.right):
                weights = measure.evidence.weights
                if premise.statement is premise.fact and not value_at(
                    system.atoms.mass(*weights), point
                ):
                    condition = to_math(regions.size(conjunction(*weights)), problem)
                    return (
                        "At the limit itself ",
                        condition,
                        f" is 0, which {stated(premise.fact)} rules out.",
                    )
    return ("At the limit itself a condition would have probability 0.",)
