"""Answers about continuous quantities, in words and tables and as JSON."""

from bayeswork.answers.density_results import Density, DensityUpdate, DensityUpdates, Region
from bayeswork.explain.densities.laws import law_math
from bayeswork.explain.notation import Words
from bayeswork.explain.steps import Cell, Grid, text_cells
from bayeswork.explain.symbols import to_math
from bayeswork.model.numbers import Number
from bayeswork.model.spelling import spell
from bayeswork.model.wording import series
from bayeswork.render import json
from bayeswork.render.grids import UPDATE_HEADER, observation_words, weight_cell
from bayeswork.render.numerals import number_words
from bayeswork.render.typesetting import plain_text

_DIGITS = 10


def stated(result: Density | Region | DensityUpdates) -> tuple[Words, *tuple[Grid, ...]]:
    match result:
        case Density():
            kind = "distribution" if result.point_mass else "continuous distribution"
            words = (law_math(result.law) if result.law else f"a {kind} with no common name",)
            rows = tuple(((name,), _cell(value)) for name, value in result.summary.items())
            return words, Grid((), ((to_math(result.subject),), ("value",)), rows)
        case Region(pieces, mass):
            spans = (
                ("from ", *number_words(low, _DIGITS), " to ", *number_words(high, _DIGITS))
                for low, high in pieces
            )
            return ((*series(spans), ", with probability ", *number_words(mass)),)
        case DensityUpdates(prior, steps):
            updates = (
                (
                    (str(turn),),
                    observation_words(step.observation),
                    weight_cell(step.weight, step.surprise),
                    step.surprise,
                    *_belief(step.posterior),
                )
                for turn, step in enumerate(steps, 1)
            )
            header = (*UPDATE_HEADER, (to_math(prior.subject),), *text_cells("mean", "SD"))
            table = ((("prior",), None, None, None, *_belief(prior)), *updates)
            return (), Grid((), header, table)


def _cell(value: Number | None) -> Cell:
    return ("none",) if value is None else value


def _belief(density: Density) -> tuple[Cell, ...]:
    return (law_math(density.law),) if density.law else None, _cell(density.mean), _cell(density.sd)


def contents(result: Density | Region | DensityUpdates) -> json.Object:
    match result:
        case Density(subject, law, mean, sd, middle, point_mass):
            return {
                "subject": spell(subject),
                "name": law and plain_text(law_math(law)),
                "mean": json.quantity(mean),
                "sd": json.quantity(sd),
                "quantiles": dict(
                    zip(("5%", "50%", "95%"), map(json.quantity, middle), strict=True)
                ),
                "point_mass": json.quantity(point_mass),
            }
        case Region(pieces, mass):
            ends = [
                {"low": json.quantity(low), "high": json.quantity(high)} for low, high in pieces
            ]
            return {"pieces": ends, "mass": json.quantity(mass)}
        case DensityUpdates(prior, steps):
            return {"prior": contents(prior), "updates": list(map(_update, steps))}


def _update(step: DensityUpdate) -> json.Object:
    return {
        "observation": plain_text(*observation_words(step.observation)),
        "evidence": json.quantity(step.weight),
        "surprise": json.quantity(step.surprise),
        "posterior": contents(step.posterior),
    }
