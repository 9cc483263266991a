"""The work for the `and` or `or` of many events that no facts link."""

from collections.abc import Iterator

from bayeswork.engine.facts.solver import FactSolver
from bayeswork.explain.bounding.sides import Side, at_end, end_of, heading
from bayeswork.explain.notation import Infix, Math, Numeral
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import value_math
from bayeswork.model.expressions import Apply, Expr


def frechet_steps(facts: FactSolver, expr: Expr, quantity: Math, parts: Apply) -> Iterator[Step]:
    # The side on which the events are spread apart. On the other they lie inside one another.
    spread: Side = 1 if parts.operator == "or" else -1
    sides: tuple[Side, ...] = (-1, 1)
    for side in sides:
        end = end_of(facts.value(expr), side)
        ends = [end_of(facts.value(part), side) for part in parts.operands]
        numbers: Math = Infix("+", tuple(map(value_math, ends)))
        if side != spread:
            reason = "at least the likeliest event" if side < 0 else "at most the rarest event"
            numbers = Numeral(end)
        elif end == (1 if side > 0 else 0):
            reason = "no probability is above 1" if side > 0 else "no probability is below 0"
            numbers = Numeral(end)
        elif side > 0:
            reason = "Boole's inequality, at most the sum of the events' greatest chances"
        else:
            reason = "Boole's inequality, on the chances that each event fails"
            numbers = Infix("-", (numbers, Numeral(len(ends) - 1)))
        yield Step("bound", heading(side, reason), at_end(quantity, side), None, numbers, end)
    remark = ("No facts link these events, so they can overlap as much or as little as you like.",)
    yield Step("cases", ("No tighter bounds hold",), remark=remark)
