"""The work for nonlinear facts: the equation that they come to, and its one root that fits."""

from collections.abc import Iterator
from itertools import chain

from bayeswork.engine.facts.substitution import Root
from bayeswork.explain.bounding.sides import Term, summed
from bayeswork.explain.notation import Infix, Name, Numeral, Power
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import to_math
from bayeswork.model.problem import Problem


def root_steps(problem: Problem, root: Root) -> Iterator[Step]:
    taken = {*problem.variables, *problem.constants}
    named = (name for name, meaning in problem.constants.items() if meaning == root.unknown)
    letter = Name(next(chain(named, (free for free in "xyztuvw" if free not in taken)), "unknown"))
    unknown = to_math(root.unknown, problem)
    powers = (None, letter, *(Power(letter, Numeral(n)) for n in range(2, len(root.equation))))
    terms: list[Term] = list(zip(root.equation, powers, strict=True))
    title = ("Let ", Infix("=", (letter, unknown)), ", and write the facts in terms of ", letter)
    yield Step("equation", title, formula=Infix("=", (summed(terms[::-1]), Numeral(0))))
    verdict = ("Only one root of this fits the facts",)
    yield Step("equation", verdict, unknown, None, Numeral(root.value), root.value)
