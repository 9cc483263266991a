"""Answers and refusals as JSON, for other programs."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from io import StringIO
from typing import TypeAlias, assert_never

from bayeswork.answers.density_results import Density, DensityUpdates, Region
from bayeswork.answers.results import (
    Amount,
    Analysis,
    Choice,
    Combination,
    Distribution,
    Interval,
    Result,
    Table,
    Truth,
    Update,
    Updates,
)
from bayeswork.explain.arithmetic import plain
from bayeswork.explain.steps import Cell, Grid, Slip, Step, Work
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Number, Real, decimal_text, exact_text
from bayeswork.model.spelling import spell
from bayeswork.render.grids import combination_text, observation_words
from bayeswork.render.page import Worked
from bayeswork.render.typesetting import plain_text

VERSION = 1
Object: TypeAlias = dict[str, object]


def write(answers: Iterable[Worked], warnings: Sequence[str]) -> str:
    return _document(answers=[answer(worked) for worked in answers], warnings=warnings)


def write_error(error: BayesworkError) -> str:
    return _document(
        error={
            "kind": error.kind,
            "message": error.message,
            "line": error.line,
            "column": error.place.column if error.place else None,
        }
    )


def _document(**parts: object) -> str:
    # `dumps` would hold every token at once, at ten times the size of the text.
    json.dump({"version": VERSION, **parts}, text := StringIO(), indent=2)
    return text.getvalue() + "\n"


def answer(worked: Worked) -> Object:
    question = worked.solution.question
    line = question.place.line if question.place else None
    found: Object = {"question": question.text, "line": line}
    found |= _result(worked.solution.result)
    found["notes"] = worked.solution.notes
    if worked.slips is not None:
        found["slips"] = [_slip(slip, worked.work is not None) for slip in worked.slips]
    if worked.work is not None:
        found |= _work(worked.work)
    if worked.trial is not None:
        found["simulation"] = worked.trial.data
    return found


def _number(number: Number) -> Object:
    exact = None if isinstance(number, Real) else exact_text(number)
    return {"exact": exact, "decimal": decimal_text(number)}


def kind_of(result: Result) -> str:
    if isinstance(result, Analysis | DensityUpdates):
        return result.kind
    return "number" if isinstance(result, Amount) else type(result).__name__.lower()


def _result(result: Result) -> Object:
    return {"kind": kind_of(result), **_contents(result)}


def _contents(result: Result) -> Object:
    match result:
        case Analysis():
            from bayeswork.render.analyses.json import analysis_keys

            return analysis_keys(result)
        case Amount(value):
            return _number(value)
        case Bounds(low, high, low_reached, high_reached):
            ends = {"low": _number(low), "high": _number(high)}
            return {**ends, "low_reached": low_reached, "high_reached": high_reached}
        case Distribution(subjects, outcomes, tail):
            return {
                "subjects": [spell(subject) for subject in subjects],
                "outcomes": _outcomes(outcomes),
                "tail": _number(tail),
            }
        case Interval(low, high, mass):
            ends = {"low": _number(low), "high": _number(high)}
            return {**ends, "mass": _number(mass)}
        case Choice(values, mass, among):
            return {
                "subjects": [spell(subject) for subject in among.subjects],
                "values": [*map(combination_text, values)],
                "mass": _number(mass),
            }
        case Truth():
            return {"value": result.value, "sides": _sides(result)}
        case Table():
            return _table(result)
        case Updates(prior, steps):
            updates = [_update(step) for step in steps]
            return {"prior": _outcomes(prior.outcomes), "updates": updates}
        case Density() | Region() | DensityUpdates():
            from bayeswork.render.densities import contents

            return contents(result)
        case _:
            assert_never(result)


def quantity(value: Number | Bounds | None) -> Object | None:
    if value is None:
        return None
    return _result(value if isinstance(value, Bounds) else Amount(value))


def _outcomes(outcomes: Iterable[tuple[Combination, Number]]) -> list[Object]:
    return [{"value": combination_text(values), **_number(p)} for values, p in outcomes]


def _sides(truth: Truth) -> list[Object]:
    return [
        {
            "left": spell(side.left),
            "left_value": quantity(side.left_value),
            "right": spell(side.right),
            "right_value": quantity(side.right_value),
        }
        for side in truth.sides
    ]


def _table(table: Table) -> Object:
    return {
        "subjects": [spell(subject) for subject in table.subjects],
        "each": [spell(expr) for expr in table.each],
        "columns": [combination_text(column) for column in table.columns],
        "rows": [
            {"case": combination_text(case), "cells": [quantity(cell) for cell in cells]}
            for case, cells in table.rows
        ],
    }


def _update(update: Update) -> Object:
    table = update.table
    return {
        "observation": ", ".join(plain_text(*observation_words(o)) for o in table.observations),
        "evidence": _number(table.evidence),
        "surprise": None if update.surprise is None else _number(update.surprise),
        "posterior": _outcomes(zip(table.hypotheses, table.posterior, strict=True)),
    }


def _slip(slip: Slip, with_work: bool) -> Object:
    work = _work(slip.work) if with_work else {}
    return {"id": slip.id, "message": plain_text(*slip.message), **work}


def _work(work: Work) -> Object:
    return {
        "steps": [_step(item) for item in work if isinstance(item, Step)],
        "tables": [_grid(item) for item in work if isinstance(item, Grid)],
    }


def _step(step: Step) -> Object:
    numbers = value = None
    if step.numbers is not None and isinstance(step.value, int | Fraction):
        numbers, value = plain(step.numbers), exact_text(step.value)
    symbols = (plain_text(side) for side in (step.subject, step.formula) if side is not None)
    return {
        "rule": step.rule,
        "title": plain_text(*step.title),
        "symbols": " = ".join(symbols),
        "numbers": numbers,
        "value": value,
        "line": None if step.numbers is None else plain_text(step.numbers),
        "decimal": None if step.value is None else decimal_text(step.value),
        "remark": plain_text(*step.remark),
    }


def _grid(grid: Grid) -> Object:
    return {
        "caption": plain_text(*grid.caption),
        "header": [_cell(cell) for cell in grid.header],
        "rows": [[_cell(cell) for cell in row] for row in grid.rows],
        "footer": [_cell(cell) for cell in grid.footer],
    }


def _cell(cell: Cell) -> Object | str | None:
    if cell is None:
        return None
    return plain_text(*cell) if isinstance(cell, tuple) else _number(cell)
