"""Measures, and arithmetic on them, as what to watch and how to read the tallies."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    TRUE,
    Expr,
    Literal,
    Measure,
    Ref,
    conjunction,
    evaluate,
    measures_in,
)
from bayeswork.model.numbers import from_float, to_float
from bayeswork.model.operations import as_number
from bayeswork.model.values import Value
from bayeswork.simulate import estimates
from bayeswork.simulate.columns import TOO_LARGE, unplayable
from bayeswork.simulate.estimates import Estimate
from bayeswork.simulate.evidence import Sieve
from bayeswork.simulate.games import Game
from bayeswork.simulate.run import Run, Watch, require_playable
from bayeswork.simulate.tallies import Tally

_POINTS_PER_TENFOLD = 50


def watches_for(game: Game, expr: Expr) -> Iterator[Watch]:
    """What must be tallied to estimate a measure, or arithmetic on measures."""
    for measure in measures_in(expr):
        yield from _watches(game, measure)


def _watches(game: Game, measure: Measure) -> tuple[Watch, ...]:
    evidence = measure.evidence
    match measure.name, measure.arguments:
        case "value", _:
            return ()
        case "n", (event,):
            seen = (observation.subject for observation in evidence.observations)
            return (Watch((conjunction(*seen, event),), NO_EVIDENCE),)
        case "f", equations:
            return Watch((TRUE,), evidence.and_given(*equations)), Watch((TRUE,), evidence)
        case "utility" | "loss", (Literal(str(decision)), Literal(str(option))):
            return (Watch((dict(game.problem.decisions[decision].options)[option],), evidence),)
    return (Watch(measure.arguments[:1], evidence),)


def estimate(game: Game, tallies: Mapping[Watch, Tally], expr: Expr) -> Estimate:
    """What the plays make of a measure, or of arithmetic on measures.

    Measures come from the same plays, so their errors are added as if they all leant one way.
    """
    found = {measure: _measured(game, tallies, measure) for measure in measures_in(expr)}
    if isinstance(expr, Measure):
        return found[expr]
    middles = {measure: each.value for measure, each in found.items()}
    middle = _worked_out(expr, middles)
    if not found or not math.isfinite(middle):
        raise unplayable("the plays give this arithmetic no value")
    low = high = middle
    for measure, each in found.items():
        moved = [
            _worked_out(expr, middles | {measure: end}) - middle for end in (each.low, each.high)
        ]
        if any(map(math.isnan, moved)):
            moved = [-math.inf, math.inf]
        low, high = low + min(0, *moved), high + max(0, *moved)
    scarcest = min(found.values(), key=lambda each: each.effective or each.kept)
    is_near = any(each.is_near for each in found.values())
    return replace(scarcest, value=middle, low=low, high=high, hits=None, is_near=is_near)


def _worked_out(expr: Expr, values: Mapping[Measure, float]) -> float:
    def look_up(part: Ref | Measure) -> Value:
        assert isinstance(part, Measure), "variables stand only inside measures"
        value = values[part]
        return Fraction(value) if math.isfinite(value) else from_float(value)

    try:
        return to_float(as_number(evaluate(expr, look_up=look_up)))
    except BayesworkError:
        return math.nan


def _measured(game: Game, tallies: Mapping[Watch, Tally], measure: Measure) -> Estimate:
    if measure.name == "value":
        raise unplayable("the value of information is not an average over plays")
    tally, *others = (tallies[watch] for watch in _watches(game, measure))
    match measure.name:
        case "P":
            return estimates.share(tally, (True,))
        case "odds":
            return estimates.share(tally, (True,)).through(
                lambda p: p / (1 - p) if p < 1 else math.inf
            )
        case "n":
            population = to_float(game.answer(Measure("n", (TRUE,))))
            if math.isinf(population):
                raise unplayable(TOO_LARGE)
            return estimates.share(tally, (True,)).through(population.__mul__)
        case "Var":
            return estimates.deviation(tally).through(lambda sd: sd * sd)
        case "SD":
            return estimates.deviation(tally)
        case "median":
            return estimates.quantile(tally, 0.5)
        case "quantile":
            return estimates.quantile(tally, to_float(as_number(game.value(measure.arguments[1]))))
        case "f":
            return _density(tally, others[0], len(measure.arguments))
    return estimates.mean(tally)


def _density(at: Tally, overall: Tally, variables: int) -> Estimate:
    found = estimates.weight_ratio(at, overall)
    if at.densities != overall.densities + variables:
        raise unplayable("there is a point mass at this value, not only a density")
    return found


def running(game: Game, probability: Measure, plays: int, seed: int) -> tuple[Estimate, ...]:
    """A probability's estimate at growing numbers of plays, from the first that is kept."""
    require_playable(plays)
    sieve, tally = Sieve(game, probability.evidence, plays), Tally(probability.arguments)
    run = Run(game, sieve.seen, seed)
    run.watched[sieve] = [tally]
    steps = math.ceil(math.log10(plays) * _POINTS_PER_TENFOLD)
    found = []
    for goal in sorted({round(plays ** (k / steps)) for k in range(steps)} | {plays}):
        if list(run.up_to(goal)) and not tally.is_unseen:
            found.append(estimates.share(tally, (True,)))
    return tuple(found)
