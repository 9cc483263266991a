"""Facts that must be solved for: call one unknown x, and write a fact as an equation in it."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from bayeswork.explain.notation import Name
from bayeswork.explain.proofs.facts import Equation, FactSheet
from bayeswork.explain.proofs.rules import Proof, Rule, Way
from bayeswork.explain.proofs.search import Search, Theory
from bayeswork.explain.spelling import spelt_like, spelt_out
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import free_letter, to_math
from bayeswork.explain.terms import (
    chance,
    headcount,
    minus,
    over,
    plus,
    replaced,
    times,
    with_terms,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Expr, Index, Measure, evaluate, measures_in, number
from bayeswork.model.numbers import Number

SOLVING = Rule("equation", "", 20)
_UNKNOWN = Rule("unknown", "", 1, quiet=True)
_X = Index("x")
# The search needs a value for x. This one is unlikely to make a divisor 0.
_TRIAL = Fraction(1009, 2741)
_BUDGET = 700
_MOST_UNKNOWNS = 6
_MOST_EQUATIONS = 8


def solved_unknowns(
    goal: Measure, sheet: FactSheet, theory: Callable[[Measure], Theory]
) -> Iterator[Proof]:
    """Proofs, each by one linear equation, of terms from which the goal might follow."""
    if len(sheet.equations) > _MOST_EQUATIONS:
        return
    for unknown in _unknowns(goal, sheet)[:_MOST_UNKNOWNS]:
        if Search(theory, _BUDGET).prove(unknown) is None:
            found = (_solved(unknown, equation, sheet, theory) for equation in sheet.equations)
            if proofs := [proof for proof in found if proof]:
                yield min(proofs, key=lambda proof: proof.cost)


def _unknowns(goal: Measure, sheet: FactSheet) -> list[Measure]:
    related = [t for e in sheet.equations if measures_in(e.right) for t in measures_in(e.right)]
    related.sort(key=sheet.stated.index)
    causes = [chance(term.evidence.given) for term in sheet.stated if term.evidence]
    singles = [chance(sheet.cases_of(name)[:1]) for name in sheet.values]
    everything = [sheet.cases_of(name)[0] for name in sheet.values]
    overlap = headcount(everything) if sheet.has_counts else chance(everything)
    counts = [headcount(())] * sheet.has_counts
    options = [*counts, *related, *causes[:1], *singles, overlap, goal]
    return list({sheet.key(term): term for term in options}.values())


def _solved(
    unknown: Measure, equation: Equation, sheet: FactSheet, theory: Callable[[Measure], Theory]
) -> Proof | None:
    search = Search(theory, _BUDGET)
    search.assume(Proof(unknown, _UNKNOWN, Way(_X), {}, _TRIAL, {sheet.key(unknown): 1}))
    sheet.set_aside = equation
    try:
        terms = measures_in(minus(equation.left, equation.right))
        proofs = {term: proof for term in terms if (proof := search.prove(term))}
    finally:
        sheet.set_aside = None
    if len(proofs) < len(terms):
        return None
    sides = [
        with_terms(spelt_out(s), lambda t: _in_numbers(proofs[t]))
        for s in (equation.left, equation.right)
    ]
    if (line := _line(*sides)) is None:
        return None
    slope, constant = (spelt_like(value, plus(sides), percent=False) for value in line)
    fact = Apply("=", (equation.left, equation.right))
    expanded = with_terms(fact, lambda term: _one_step(proofs[term]))
    letter = free_letter(sheet.problem)
    naming, stated, in_symbols, in_numbers, collected = (
        to_math(replaced(expr, _X, Index(letter)), sheet.problem)
        for expr in (
            Apply("=", (_X, unknown)),
            fact,
            expanded,
            Apply("=", tuple(sides)),
            Apply("=", (times(slope, _X), constant)),
        )
    )
    title = ("Let ", naming, ", and write out the fact ", stated)
    setting_up = (
        Step(SOLVING.name, title, in_symbols if expanded != fact else None),
        Step(SOLVING.name, (f"Put in {letter} and the numbers",), in_numbers),
        Step(SOLVING.name, (f"Collect the terms in {letter}",), collected),
    )
    way = Way(
        over(constant, slope), (), f"Solve for {letter}", pattern=Name(letter), preface=setting_up
    )
    cost = SOLVING.cost + sum(proof.cost for proof in proofs.values())
    return Proof(unknown, SOLVING, way, {}, number(way.formula), {sheet.key(unknown): cost})


def _one_step(proof: Proof) -> Expr:
    return (
        proof.way.formula if isinstance(proof.way.formula, Apply) and proof.premises else proof.term
    )


def _in_numbers(proof: Proof) -> Expr:
    return with_terms(proof.way.formula, lambda term: _in_numbers(proof.premises[term]))


def _line(left: Expr, right: Expr) -> tuple[Number, Number] | None:
    """`a` and `b`, where the equation comes to `a x = b` with `a` above 0."""
    match left, right:
        case (Apply("/", (top, bottom)), other) | (other, Apply("/", (top, bottom))) if _at(
            bottom, 2
        ) != _at(bottom, 3):
            left, right = top, times(other, bottom)
    gaps = [_at(minus(left, right), x) for x in (2, 3, 7, _TRIAL)]
    if gaps[0] is None or gaps[1] is None or gaps[0] == gaps[1]:
        return None
    slope = gaps[1] - gaps[0]
    constant = 2 * slope - gaps[0]
    if gaps[2:] != [slope * x - constant for x in (7, _TRIAL)]:
        return None
    return (slope, constant) if slope > 0 else (-slope, -constant)


def _at(expr: Expr, x: Number) -> Number | None:
    try:
        value = evaluate(expr, {_X.name: x})
    except BayesworkError:
        return None
    return None if isinstance(value, str) else value
