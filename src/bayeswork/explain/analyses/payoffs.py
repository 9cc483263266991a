"""A decision's table of payoffs, and the mean of each option."""

from collections.abc import Sequence
from typing import NamedTuple

from bayeswork.answers.decisions.options import expectation
from bayeswork.answers.decisions.states import listed_states
from bayeswork.explain.notation import Big, Call, Infix, Math, Name, Words
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.measures import term_work
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Grid
from bayeswork.explain.terms import MOST_TERMS, chance_under, plus, spelt, times
from bayeswork.model.expressions import Evidence, Expr, Measure, names_in
from bayeswork.model.problem import Decision

_STATE = Name("state")


class _Row(NamedTuple):
    """A state's probability and payoffs, as a line of numbers spells them."""

    chance: Expr
    payoffs: dict[str, Expr]


def means_work(
    sheet: Sheet, decision: Decision, options: Sequence[str], evidence: Evidence
) -> dict[str, Expr]:
    """Work out the means of some options, each once, and give them as later lines spell them."""
    terms = {option: expectation(decision, option, evidence) for option in options}
    new = [option for option, term in terms.items() if term not in sheet.shown]
    payoffs = dict(decision.options)
    rows = _rows(sheet, decision, evidence) if names_in(*map(payoffs.__getitem__, new)) else []
    for option in new:
        sheet.shown.add(terms[option])
        _mean(sheet, decision, option, terms[option], rows)
    return {option: spelt(sheet.solver.number(term)) for option, term in terms.items()}


def _rows(sheet: Sheet, decision: Decision, evidence: Evidence) -> list[_Row]:
    rows = []
    for state in listed_states(sheet.solver, decision, evidence, MOST_TERMS):
        chance = chance_work(sheet, state.event, evidence)
        payoffs = {name: spelt_out(sheet.solver.closed(p)) for name, p in state.payoffs.items()}
        rows.append(_Row(chance, payoffs))
    return rows


def chance_work(sheet: Sheet, event: Expr, evidence: Evidence) -> Expr:
    return term_work(sheet, chance_under([event], evidence), "standard", alone=False)


def _mean(
    sheet: Sheet, decision: Decision, option: str, term: Measure, rows: Sequence[_Row]
) -> None:
    title, payoff = (f"The expected {decision.by} of {option}",), dict(decision.options)[option]
    formula: Math | None
    if not names_in(payoff):
        formula, numbers = None, spelt_out(sheet.solver.closed(payoff))
    elif rows:
        formula = Big("sum", _STATE, Infix("*", (Call("P", (_STATE,)), Name(decision.by))))
        numbers = plus(times(row.chance, row.payoffs[option]) for row in rows)
    else:
        mean = Measure("E", (payoff,), term.evidence)
        formula, numbers = sheet.math(mean), term_work(sheet, mean, "standard", alone=False)
    sheet.calculate("expectation", title, sheet.math(term), formula, numbers)


def payoff_table(sheet: Sheet, decision: Decision, evidence: Evidence) -> Grid:
    """A row a state, where they are few, and a column an option."""
    solver, options = sheet.solver, [option for option, _ in decision.options]
    means = [solver.number(expectation(decision, option, evidence)) for option in options]
    total: Words = (f"expected {decision.by}",)
    states = listed_states(solver, decision, evidence, MOST_TERMS)
    if not states:
        pairs = zip(options, means, strict=True)
        return Grid((), (("option",), total), tuple(((option,), mean) for option, mean in pairs))
    rows = tuple(
        ((sheet.math(state.event),), state.probability, *map(solver.number, state.payoffs.values()))
        for state in states
    )
    header = (("state",), ("probability",), *((option,) for option in options))
    return Grid((f"The {decision.by} of each option",), header, rows, (total, None, *means))
