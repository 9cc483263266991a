"""The questions whose answers take another form when their subject is continuous."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from bayeswork.answers.density_results import Density, DensityUpdate, DensityUpdates, Region
from bayeswork.answers.impossible import impossible
from bayeswork.answers.measures import share
from bayeswork.answers.reach import expressions_of, reached
from bayeswork.answers.results import Amount, Interval, Result, Truth, Updates
from bayeswork.answers.updates import surprise, updates
from bayeswork.engine.continuous import peaks
from bayeswork.engine.continuous.curves import Curve
from bayeswork.engine.continuous.independence import are_apart
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.gamma import worked_out
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    Ref,
    conjuncts,
    equals,
    is_constant,
    kind_of,
    names_in,
    number,
    place_of,
)
from bayeswork.model.families.formulas import branch, filled
from bayeswork.model.laws import Family, Law, Within, expressions_in
from bayeswork.model.numbers import Number, Real, ratio, simplest, to_float
from bayeswork.model.questions import (
    Ask,
    AskDistribution,
    AskIndependent,
    AskMode,
    AskNumber,
    AskRegion,
    AskUpdates,
)
from bayeswork.model.spelling import spell

if TYPE_CHECKING:
    from bayeswork.answers.solver import Solver

_MIDDLE = (Fraction(1, 20), Fraction(1, 2), Fraction(19, 20))
_CUTS = (Fraction(1, 2), Fraction(1, 5), Fraction(9, 10))
# The formula in a declaration that gives each measure.
_BY_FORMULA = {"E": "mean", "Var": "variance", "SD": "variance"}
_BY_FORMULA |= dict.fromkeys(("median", "quantile"), "quantile")


def result(solver: "Solver", ask: Ask) -> Result | None:
    """None for a question that is answered just as it is in a discrete story."""
    if not solver.reaches_density(*expressions_of(ask)):
        return None
    match ask:
        case AskDistribution() if any(is_continuous(solver, s, ask.evidence) for s in ask.subjects):
            if ask.each or len(ask.subjects) > 1:
                raise _no_table(ask.subjects)
            return density(solver, ask.subjects[0], ask.evidence)
        case AskMode() if any(is_continuous(solver, s, ask.evidence) for s in ask.subjects):
            if len(ask.subjects) > 1:
                cause = "the joint mode of continuous quantities is not worked out"
                raise BayesworkError("unsupported", cause, mend="ask for the mode of each")
            return Amount(_mode(solver, ask.subjects[0], ask.evidence))
        case AskRegion(name="credible") if is_continuous(solver, ask.subject, ask.evidence):
            return _credible(solver, ask)
        case AskRegion() if is_continuous(solver, ask.subject, ask.evidence):
            return _interval(solver, ask)
        case AskUpdates():
            return _updates(solver, ask.subject, solver.closed_evidence(ask.evidence))
        case AskIndependent() if any(is_continuous(solver, s, ask.evidence) for s in ask.subjects):
            return _independence(solver, ask)
    return None


def is_continuous(solver: "Solver", subject: Expr, evidence: Evidence) -> bool:
    if kind_of(subject) != "number" or not solver.reaches_density(subject):
        return False
    return marginal(solver, subject, evidence).is_continuous


def marginal(solver: "Solver", subject: Expr, evidence: Evidence) -> Marginal:
    evidence = solver.closed_evidence(evidence)
    found = solver.continuous.marginal(solver.closed(subject), evidence)
    if found is None:
        raise impossible(solver.continuous, evidence)
    return found


def curve_of(solver: "Solver", subject: Expr, evidence: Evidence) -> Curve:
    found = marginal(solver, subject, evidence)
    if found.point_mass:
        cause = f"some values of {spell(subject)} have a probability of their own, not a density"
        mend = "ask for interval(...), or rule those values out with a condition"
        raise BayesworkError("unsupported", cause, place_of(subject), mend)
    return found.curve


def law_of(solver: "Solver", subject: Expr, evidence: Evidence) -> Law | None:
    """A continuous subject's distribution by name: as its density shows, or as it was drawn."""
    found, own = marginal(solver, subject, evidence).law, own_law(solver, subject, evidence)
    match own, found:
        case Family(name), Family(other) if name != other:
            return own
    return found or own


def own_law(solver: "Solver", subject: Expr, evidence: Evidence) -> Law | None:
    """The law of a draw from a fixed named density, if the evidence does not bear on it."""
    if not isinstance(subject, Ref) or (subject.index and names_in(subject.index)):
        return None
    variable = solver.problem.variables[subject.name]
    uncut = variable.law.law if isinstance(variable.law, Within) else variable.law
    if not isinstance(uncut, Family) or uncut.declared.is_discrete:
        return None
    if not all(map(is_constant, expressions_in(variable.law))):
        return None
    # Of thousands of observations, the last is usually enough to tell.
    for seen in (evidence.observations[-1:], evidence.observations):
        if any(each is variable for each in reached(solver.problem, *(o.weight for o in seen))):
            return None
    return variable.law


def measured(solver: "Solver", measure: Measure) -> Number | None:
    """A density at a point, or a measure that a family's formula gives as a fraction."""
    name, (subject, *others), evidence = measure.name, measure.arguments, measure.evidence
    if name == "f" and solver.reaches_density(*measure.arguments):
        return _density_at(solver, measure)
    if name not in _BY_FORMULA or (law := own_law(solver, subject, evidence)) is None:
        return None
    level = share(others[0]) if others else Fraction(1, 2)
    # This refuses impossible evidence, and a repeat that there is not.
    marginal(solver, subject, evidence)
    with suppress(BayesworkError):
        found = _by_formula(law, name, level=level) if 0 < level < 1 else None
        return None if isinstance(found, Real) else found
    return None


def formula_for(law: Family, name: str, **others: Number) -> Expr | None:
    """The declared formula of a measure, or of the chance `above` x, that holds for this law."""
    family = law.declared
    found = branch(
        getattr(family, _BY_FORMULA.get(name, name)),
        family.by_name(map(number, law.arguments)) | others,
    )
    match found:
        case Apply("^", (spread, Literal(2))) if name == "SD":
            return spread
    return Apply("sqrt", (found,)) if found and name == "SD" else found


def _by_formula(law: Law | None, name: str, **others: Number) -> Number | None:
    if not isinstance(law, Family) or (found := formula_for(law, name, **others)) is None:
        return None
    values = law.declared.by_name(law.arguments) | {k: Literal(v) for k, v in others.items()}
    return number(worked_out(filled(found, values)))


def _mode(solver: "Solver", subject: Expr, evidence: Evidence) -> Number:
    # A peak can lie far below the least float, where only a formula finds it.
    found = _by_formula(law_of(solver, subject, evidence), "mode")
    if found is None:
        return peaks.mode(curve_of(solver, subject, evidence), spell(subject))
    return found


def _no_table(subjects: tuple[Expr, ...]) -> BayesworkError:
    cause = "a continuous quantity has no list of values to put in a table"
    mend = f"ask for a range, as in P({spell(subjects[0])} > 1), or for a density with f"
    return BayesworkError("model", cause, place_of(subjects[0]), mend)


def _density_at(solver: "Solver", measure: Measure) -> Number:
    """The value of `f(x = 1, y = 2)`."""
    equations = (each for each in measure.arguments if isinstance(each, Apply))
    point = [(equation.operands[0], equation.operands[1]) for equation in equations]
    found = solver.continuous.density(point, measure.evidence)
    if found is None:
        raise impossible(solver.continuous, measure.evidence)
    return found


def density(solver: "Solver", subject: Expr, evidence: Evidence) -> Density:
    def if_it_exists(measure: Measure) -> Number | None:
        try:
            return solver.number(measure)
        except BayesworkError as error:
            if error.kind != "model":
                raise
        return None

    found = marginal(solver, subject, evidence)
    mean, sd = (if_it_exists(Measure(name, (subject,), evidence)) for name in ("E", "SD"))
    low, median, high = (_quantile(solver, subject, level, evidence) for level in _MIDDLE)
    return Density(
        subject, law_of(solver, subject, evidence), mean, sd, (low, median, high), found.point_mass
    )


def _quantile(solver: "Solver", subject: Expr, level: Number, evidence: Evidence) -> Number:
    return solver.number(Measure("quantile", (subject, Literal(level)), evidence))


def _interval(solver: "Solver", ask: AskRegion) -> Interval | None:
    """With no point masses, an equal-tailed interval holds just what was asked for."""
    if marginal(solver, ask.subject, ask.evidence).point_mass:
        return None
    mass = share(solver.closed(ask.mass))
    low, high = (
        _quantile(solver, ask.subject, ratio(1 + side * mass, 2), ask.evidence) for side in (-1, 1)
    )
    return Interval(low, high, mass)


def _credible(solver: "Solver", ask: AskRegion) -> Interval | Region | None:
    mass, curve = share(solver.closed(ask.mass)), curve_of(solver, ask.subject, ask.evidence)
    pieces = peaks.region(curve, to_float(mass), spell(ask.subject))
    return Interval(*pieces[0], mass) if len(pieces) == 1 else Region(tuple(pieces), mass)


def _updates(solver: "Solver", subject: Expr, evidence: Evidence) -> Updates | DensityUpdates:
    engine, seen = solver.continuous, evidence.observations
    if len(seen) > limits.DENSITY_UPDATES:
        cause = f"with densities, updates lists at most {limits.DENSITY_UPDATES} observations"
        raise BayesworkError("limit", cause, mend="ask for the last posterior, with P(...)")
    stages = [Evidence(seen[:count]) for count in range(len(seen) + 1)]

    def is_density(step: int) -> bool:
        before, after = (engine.known(stage).densities for stage in stages[step : step + 2])
        return after > before

    if not is_continuous(solver, subject, stages[0]):
        found = updates(engine, solver.distribution((subject,)), evidence)
        tables = (
            replace(s, surprise=None) if is_density(k) else s for k, s in enumerate(found.steps)
        )
        return Updates(found.prior, tuple(tables))
    prior, steps = density(solver, subject, stages[0]), []
    for step, observation in enumerate(seen):
        posterior = density(solver, subject, stages[step + 1])
        weight = engine.known(stages[step + 1]).weight_given(engine.known(stages[step]))
        bits = None if observation.likelihood or is_density(step) else surprise(weight)
        steps.append(DensityUpdate(observation, weight, bits, posterior))
    return DensityUpdates(prior, tuple(steps))


def _independence(solver: "Solver", ask: AskIndependent) -> Result:
    """True by the form of the joint density, or false by some events that depend on each other."""
    cases = solver.distribution(ask.each, ask.evidence).outcomes if ask.each else [((), 1)]
    for case in (values for values, chance in cases if chance):
        evidence = solver.closed_evidence(ask.evidence.and_given(*map(equals, ask.each, case)))
        belief = solver.continuous.known(evidence).belief(list(map(solver.closed, ask.subjects)))
        if belief is not None and are_apart(belief):
            continue
        for events in product(*(_halves(solver, subject, evidence) for subject in ask.subjects)):
            found = solver.result(AskIndependent(events, evidence))
            if isinstance(found, Truth) and not found.value:
                return found
        cause = "no dependence shows in these quantities, but their independence cannot be proved"
        raise BayesworkError("unsupported", cause, mend="ask about events, such as x > 1 and y > 2")
    return Truth(True)


def _halves(solver: "Solver", subject: Expr, evidence: Evidence) -> Iterator[Expr]:
    """Events that cut a continuous subject's range in two, at round numbers."""
    if not is_continuous(solver, subject, evidence):
        yield subject
        return
    cuts = [to_float(_quantile(solver, subject, level, evidence)) for level in _CUTS]
    for cut in cuts:
        gap = min((abs(cut - other) for other in cuts if other != cut), default=cut)
        places = 1 - Decimal(gap).adjusted()
        yield Apply("<=", (subject, Literal(simplest(round(Fraction(cut), places)))))


def why_zero(solver: "Solver", ask: Ask) -> Iterator[str]:
    """A note for a probability that is 0 because it is that of one value of a density."""
    match ask:
        case AskNumber(Measure("P", (event,), evidence)):
            equations = (e for e in conjuncts(event) if isinstance(e, Apply) and e.operator == "=")
            for equation in equations:
                if is_continuous(solver, side := equation.operands[0], evidence):
                    yield (
                        f"{spell(side)} is continuous, so any one value has probability 0. "
                        f"Its density is f({spell(equation)}). For separate values, draw it "
                        "with choice, as in choice(1..6)."
                    )
