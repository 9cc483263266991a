"""The work for nonlinear facts: the equation that they come to, and its one root that fits."""

from collections.abc import Iterator, Sequence
from itertools import chain

from bayeswork.engine.facts.substitution import Root
from bayeswork.engine.polynomials import Polynomial, divided
from bayeswork.explain.bounding.sides import summed
from bayeswork.explain.notation import Infix, Math, Name, Numeral, Over, Power
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import free_letter, to_math
from bayeswork.model.expressions import Expr, Measure
from bayeswork.model.numbers import Number
from bayeswork.model.problem import Problem


def root_steps(problem: Problem, roots: Sequence[Root]) -> Iterator[Step]:
    for root in roots:
        x, unknown = _letter(problem, root), to_math(root.unknown, problem)
        title = ("Let ", Infix("=", (x, unknown)), ", and write the facts in terms of ", x)
        yield Step("equation", title, formula=Infix("=", (_written(root.equation, x), Numeral(0))))
        verdict = ("Only one root of this fits the facts",)
        yield Step("equation", verdict, unknown, None, Numeral(root.value), root.value)


def from_root(problem: Problem, root: Root, expr: Expr, value: Number) -> list[Step] | None:
    """The steps from a root to a measure, if that could be written in terms of it."""
    if expr == root.unknown:
        return []
    curve = root.curve_of(expr) if isinstance(expr, Measure) else None
    if curve is None or max(len(curve.top), len(curve.bottom)) == 1:
        return None

    def at(x: Math) -> Math:
        if len(curve.bottom) > 1:
            return Over(_written(curve.top, x), _written(curve.bottom, x))
        return _written(divided(curve.top, curve.bottom)[0], x)

    letter, numbers = _letter(problem, root), at(Numeral(root.value))
    title = ("In terms of ", letter)
    return [Step("equation", title, to_math(expr, problem), at(letter), numbers, value)]


def _letter(problem: Problem, root: Root) -> Name:
    named = (name for name, meaning in problem.constants.items() if meaning == root.unknown)
    return Name(next(named, free_letter(problem)))


def _written(polynomial: Polynomial, x: Math) -> Math:
    powers = chain((None, x), (Power(x, Numeral(n)) for n in range(2, len(polynomial))))
    return summed(list(zip(polynomial, powers, strict=False))[::-1])
