"""The work for a question whose answer is a number."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from bayeswork.answers.reach import bearing_on
from bayeswork.explain.manner import Style
from bayeswork.explain.notation import Name, Over
from bayeswork.explain.proofs.graph import Known
from bayeswork.explain.proofs.long_sums import sum_of
from bayeswork.explain.proofs.rules import BAYES
from bayeswork.explain.proofs.world import OutOfReach
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.bayes_tables import posterior_table
from bayeswork.explain.solutions.spreads import quantiles_work
from bayeswork.explain.solutions.styles import Unfit, by_frequencies, by_odds
from bayeswork.explain.solutions.summaries import summarise
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.terms import MOST_TERMS, flat, over, with_terms
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    DECISION_MEASURES,
    Constant,
    Expr,
    Literal,
    Measure,
    Ref,
    evaluate,
    measures_in,
    walk,
)
from bayeswork.model.numbers import Number

_HALF = Literal(Fraction(1, 2), "50%")


def expression_work(sheet: Sheet, expr: Expr, style: Style) -> None:
    """Each measure in the expression, and then the arithmetic on them."""
    solver = sheet.solver
    if any(isinstance(solver.value(term), Bounds) for term in measures_in(expr)):
        expr = solver.defined(expr)
    whole = spelt_out(expr)
    result = solver.value(expr)
    if isinstance(result, Bounds):
        from bayeswork.explain.bounding.arguing import bounds_work

        sheet.add(*bounds_work(solver, expr, result))
    elif isinstance(whole, Measure):
        term_work(sheet, whole, style, alone=True)
    elif any(isinstance(solver.value(term), Bounds) for term in measures_in(whole)):
        summarise(sheet, expr, result)
    else:
        values = {term: term_work(sheet, term, style, alone=False) for term in measures_in(whole)}
        numbers = spelt_out(with_terms(whole, values.__getitem__))
        is_named = any(isinstance(part, Constant) and measures_in(part) for part in walk(expr))
        formula = sheet.math(whole) if is_named else None
        sheet.calculate("arithmetic", ("Put the numbers in",), sheet.math(expr), formula, numbers)


def styled_work(sheet: Sheet, term: Measure, style: Style) -> Expr | None:
    """Work a posterior in the style asked for, or say why it does not suit."""
    if style == "standard":
        return None
    term = flat(term)
    try:
        spelt = (by_odds if style == "odds" else by_frequencies)(sheet, term)
    except Unfit as unfit:
        reason = str(unfit)
    except (OutOfReach, BayesworkError):
        reason = "the problem does not give the priors and likelihoods that it needs"
    else:
        sheet.record(term, spelt, spelt)
        return spelt
    decline_style(sheet, style, reason)
    return None


def decline_style(sheet: Sheet, style: Style, reason: str) -> None:
    if style != "standard":
        sheet.say("style", f"This is worked in the standard way, not in {style}: {reason}.")


def term_work(sheet: Sheet, term: Measure, style: Style, *, alone: bool) -> Expr:
    if term.name in DECISION_MEASURES:
        from bayeswork.explain.analyses.decisions import measure_work

        return measure_work(sheet, term)
    value = sheet.solver.number(term)
    if sheet.solver.reaches_density(term):
        term = _without_unrelated(sheet, term)
    if term.name in ("median", "quantile"):
        subject, level = (*term.arguments, _HALF)[:2]
        quantiles_work(sheet, subject, term.evidence, {term: level})
        return Literal(value)
    if sheet.solver.reaches_density(term):
        from bayeswork.explain.densities.measures import measure_work

        decline_style(sheet, style, "that style is for discrete problems")
        return measure_work(sheet, term)
    if styled := styled_work(sheet, term, style):
        return styled
    if cause := _hypothesis(sheet, term):
        is_long = len(sheet.distribution([cause], term.evidence).outcomes) > MOST_TERMS
        if is_long and term.name == "P":
            return _from_the_table(sheet, term, cause, value) or summarise(sheet, term, value)
        if term.name not in ("P", "odds") or not _names_one_value(sheet, term):
            posterior_table(sheet, [cause], term.evidence, quietly=True)
    if proof := sheet.proof_of(term, value):
        return sheet.write(term, proof, alone=alone)
    return (cause and _from_the_table(sheet, term, cause, value)) or summarise(sheet, term, value)


def _names_one_value(sheet: Sheet, term: Measure) -> bool:
    return sheet.prover.story.graph.pinned(term.arguments[0]) is not None


def _hypothesis(sheet: Sheet, term: Measure) -> Ref | None:
    """The one draw that decides the term's subject, if the evidence holds effects of it."""
    story, term = sheet.prover.story, flat(term)
    with suppress(OutOfReach, BayesworkError):
        draws = list(story.graph.nodes(term.arguments[0]))
        if len(draws) == 1 and (term.evidence.observed or sheet.prover.world(term).effects(term)):
            while len(draws) == 1 and story.graph.is_derived(draws[0]):
                draws = list(story.graph.parents(draws[0]))
            if len(draws) == 1 and sheet.distribution(draws, term.evidence):
                return draws[0]
    return None


def _from_the_table(sheet: Sheet, term: Measure, cause: Ref, value: Number) -> Expr | None:
    """A posterior probability as the products of some rows over those of all."""
    if term.name != "P" or not (
        table := posterior_table(sheet, [cause], term.evidence, quietly=True)
    ):
        return None
    settled = sheet.prover.story.graph.settled
    products = [
        product
        for (case,), product in zip(table.hypotheses, table.product, strict=True)
        if product and evaluate(settled(term.arguments[0], Known([(cause, case)])))
    ]
    if (total := sum(products)) != value * table.evidence:
        return None
    top = sum_of(products, total)
    title = ("Bayes' rule: add the products in the rows with ", term.arguments[0])
    formula = Over(Name("their sum"), Name("evidence"))
    return sheet.calculate(
        BAYES, title, sheet.math(term), formula, over(top, Literal(table.evidence))
    )


def _without_unrelated(sheet: Sheet, term: Measure) -> Measure:
    evidence = bearing_on(sheet.problem, term.arguments, term.evidence)
    if evidence != term.evidence:
        sheet.say("independence", "What was seen of unrelated variables changes nothing here.")
    return replace(term, evidence=evidence)
