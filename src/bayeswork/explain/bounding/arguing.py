"""The work for what facts leave open: why each bound holds, and a case that reaches it."""

from contextlib import suppress
from itertools import islice, product
from typing import TYPE_CHECKING

from bayeswork.engine.facts.scope import counts
from bayeswork.engine.facts.solver import FactSolver
from bayeswork.engine.facts.substitution import Root
from bayeswork.engine.facts.system import System
from bayeswork.explain.bounding.formulas import Formula, formulas
from bayeswork.explain.bounding.frechet import frechet_steps
from bayeswork.explain.bounding.ledger import Ledger, TooLongError
from bayeswork.explain.bounding.regions import Regions
from bayeswork.explain.bounding.roots import from_root, root_steps
from bayeswork.explain.bounding.sides import Side, at_end, end_of, heading
from bayeswork.explain.bounding.witnesses import MOST_PREMISES, witnesses
from bayeswork.explain.notation import Math, Numeral, Words
from bayeswork.explain.steps import Step, Work
from bayeswork.explain.symbols import to_math, value_math
from bayeswork.model.bases import Relation
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Expr, Literal, Measure
from bayeswork.model.numbers import Number, Real, is_finite, ratio
from bayeswork.model.problem import Problem

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver

_SIZES = {"P": "probability", "n": "count"}
_MOST_FORMULAS = 3
_MOST_PARTS = 4
_MOST_DEPTH = 12
_MOST_ATTEMPTS = 80
# The bounds on each part are a search of their own, which is too slow among more facts than this.
_MOST_PREMISES_FOR_PARTS = 40


def bounds_work(solver: "Solver", expr: Expr, result: Bounds) -> Work:
    """Why an open quantity lies within its bounds, and a case at each end."""
    if work := _unlinked_work(solver, expr):
        return work
    arguing = _Arguing(solver.problem, solver.facts)
    steps = dict.fromkeys((*arguing.in_full(expr, -1), *arguing.in_full(expr, 1)))
    regions = arguing.regions(solver.facts.open_part(expr))
    return (
        *root_steps(solver.problem, arguing.roots(expr)),
        *steps,
        *witnesses(solver.problem, solver.facts, regions, expr, result),
    )


def combination_work(solver: "Solver", expr: Expr, value: Number) -> Work:
    """The combination of facts that proves a fixed value."""
    if work := _unlinked_work(solver, expr):
        return work
    arguing = _Arguing(solver.problem, solver.facts)
    roots = arguing.roots(expr)
    rest = from_root(solver.problem, roots[-1], expr, value) if roots else None
    rest = arguing.in_full(expr, 0) if rest is None else rest
    steps = tuple(dict.fromkeys((*root_steps(solver.problem, roots), *rest)))
    assert steps[-1].value in (None, value)
    return steps


def _unlinked_work(solver: "Solver", expr: Expr) -> Work:
    parts = solver.facts.unlinked(expr)
    quantity = to_math(expr, solver.problem)
    return tuple(frechet_steps(solver.facts, expr, quantity, parts)) if parts else ()


class _Arguing:
    """Tries the ways to argue, the most readable first. One that does not apply gives no steps."""

    def __init__(self, problem: Problem, facts: FactSolver) -> None:
        self._problem = problem
        self._facts = facts
        self._ledgers: dict[tuple[System, bool], Ledger] = {}
        self._argued: dict[tuple[Expr, Side], list[Step]] = {}
        self._under_way: list[Expr] = []

    def in_full(self, expr: Expr, side: Side) -> list[Step]:
        end, quantity = self._end(expr, side), self._math(expr)
        if not is_finite(end):
            beyond = "as large" if end > 0 else "as far below 0"
            remark: Words = ("The facts let ", quantity, f" be {beyond} as you like.")
            return [Step("unbounded", heading(side, "none"), remark=remark)]
        remark = ("Found by an exact search over every distribution that fits the facts.",)
        title = heading(side, "a summary")
        summary = Step("summary", title, at_end(quantity, side), None, Numeral(end), end, remark)
        return self._steps(expr, side) or [summary]

    def roots(self, expr: Expr) -> list[Root]:
        """What nonlinear facts came to, which every argument from them starts with."""
        return self._facts.system(self._facts.open_part(expr)).roots

    def regions(self, expr: Expr) -> Regions:
        system = self._facts.system(expr)
        stated = [fact for fact in system.facts if isinstance(fact, Relation)]
        counting = counts(expr, *(side for fact in stated for side in (fact.left, fact.right)))
        return Regions(self._problem, system, counting=counting)

    def _ledger(self, expr: Expr) -> Ledger:
        system, regions = self._facts.system(expr), self.regions(expr)
        if (system, regions.counting) not in self._ledgers:
            self._ledgers[system, regions.counting] = Ledger(self._problem, system, regions)
        return self._ledgers[system, regions.counting]

    def _math(self, expr: Expr) -> Math:
        return to_math(expr, self._problem)

    def _end(self, expr: Expr, side: Side) -> Number:
        return end_of(self._facts.value(expr), side)

    def _sides(self, expr: Expr) -> tuple[Side, ...]:
        return (-1, 1) if isinstance(self._facts.value(expr), Bounds) else (0,)

    def _steps(self, expr: Expr, side: Side) -> list[Step]:
        if expr in self._under_way or len(self._under_way) > _MOST_DEPTH:
            return []
        if (expr, side) not in self._argued and len(self._argued) < _MOST_ATTEMPTS:
            self._under_way.append(expr)
            self._argued[expr, side] = self._first_way(expr, side)
            self._under_way.pop()
        return self._argued.get((expr, side), [])

    def _first_way(self, expr: Expr, side: Side) -> list[Step]:
        system = self._facts.system(expr)
        if len(system.premises) > MOST_PREMISES or not system.has_short_numbers:
            return []
        ways = (self._trivial, self._plain_sum, self._quantile, self._from_parts, self._any_sum)
        for way in ways:
            with suppress(TooLongError, BayesworkError):
                if steps := way(expr, side, self._end(expr, side)):
                    return steps
        return []

    def _stating(self, rule: str, title: Words, expr: Expr, side: Side) -> Step:
        end = self._end(expr, side)
        return Step(rule, title, at_end(self._math(expr), side), None, Numeral(end), end)

    def _trivial(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        """An end that is given, or that any probability or count has."""
        if given := self._ledger(expr).given(expr, side, end):
            return given
        noun = _SIZES.get(expr.name) if isinstance(expr, Measure) else None
        if noun and (side, end) == (-1, 0):
            return [self._stating("bound", heading(side, f"no {noun} is below 0"), expr, side)]
        if noun == "probability" and (side, end) == (1, 1):
            return [self._stating("bound", heading(side, f"no {noun} is above 1"), expr, side)]
        return []

    def _plain_sum(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        """A sum of multiples of known quantities, give or take some regions."""
        if isinstance(end, Real) or self._facts.open_part(expr) != expr:
            return []
        return self._ledger(expr).argue(expr, side, end, plainly=True)

    def _any_sum(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        """The same from any facts; a share is bounded by bounding the excess over it by 0."""
        if isinstance(end, Real):
            return []
        ledger = self._ledger(expr)
        if (steps := ledger.argue(expr, side, end)) or not (
            parts := self.regions(expr).fraction(expr)
        ):
            return steps
        excess = Apply("-", (parts[0], Apply("*", (Literal(end), parts[1]))))
        title = (*heading(side, "divide through by "), self._math(parts[1]))
        return [*ledger.argue(excess, side, 0), self._stating("conditional", title, expr, side)]

    def _quantile(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        if not (isinstance(expr, Measure) and expr.name in ("median", "quantile") and side):
            return []
        below = Apply("<=" if side > 0 else "<", (expr.arguments[0], Literal(end)))
        chance = Measure("P", (below,), expr.evidence)
        steps = self._steps(chance, self._sides(chance)[0 if side > 0 else -1])
        verdict = "always reaches the level" if side > 0 else "never reaches the level"
        title = heading(side, f"the running total {verdict}")
        return [*steps, self._stating("quantile", title, expr, side)] if steps else []

    def _from_parts(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        """Put each part of a formula at one of its own ends, if that gives the end of the whole."""
        if len(self._facts.system(expr).premises) > _MOST_PREMISES_FOR_PARTS:
            return []
        for formula in islice(formulas(self._facts, self.regions(expr), expr), _MOST_FORMULAS):
            with suppress(BayesworkError):
                if (ends := self._best_ends(formula, side, end)) is None:
                    continue
                pairs = list(zip(formula.parts, ends, strict=True))
                if all(reasons := [self._steps(part, at) for part, at in pairs]):
                    symbols = formula.write(*(at_end(self._math(part), at) for part, at in pairs))
                    numbers = formula.write(*map(self._numbers, formula.parts, ends))
                    subject, title = at_end(self._math(expr), side), heading(side, formula.title)
                    before = [step for steps in reasons for step in steps if step.rule != "given"]
                    return [*before, Step(formula.rule, title, subject, symbols, numbers, end)]
        return []

    def _numbers(self, part: Expr, side: Side) -> Math:
        """An end as the problem spelt it, if it was given."""
        last = self._steps(part, side)[-1]
        given = last.numbers if last.rule == "given" else None
        return given or value_math(self._end(part, side))

    def _best_ends(self, formula: Formula, side: Side, end: Number) -> tuple[Side, ...] | None:
        """The parts' ends that give `end`, if no others give a value beyond it."""
        if len(formula.parts) > _MOST_PARTS:
            return None
        ties: dict[tuple[Side, ...], Number] = {}
        for ends in product(*map(self._sides, formula.parts)):
            values = list(map(self._end, formula.parts, ends))
            # Just inside the ends, a pole shows, and so does a part with no effect at the very end.
            nearby = formula.at(list(map(self._near, formula.parts, ends)))
            value = formula.at(values)
            if any(ends) and not side:
                return None
            if any(found is not None and (found - end) * side > 0 for found in (value, nearby)):
                return None
            if value == end and nearby is not None and all(map(is_finite, values)):
                ties[ends] = side * nearby
        return max(ties, key=ties.__getitem__, default=None)

    def _near(self, part: Expr, side: Side) -> Number:
        end, span = self._end(part, side), self._end(part, 1) - self._end(part, -1)
        return end - side * ratio(span, 10**30) if is_finite(span) else end
