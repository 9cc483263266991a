"""The rows of one variable's table: as written, worked out from its law, or from a joint table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from bayeswork.engine.calls import Split
from bayeswork.engine.story.lowering import Lowering
from bayeswork.model.expressions import Literal, Ref
from bayeswork.model.laws import Law, Listed, Rows, is_continuous, is_derived, is_endless
from bayeswork.model.numbers import Number, ratio
from bayeswork.model.problem import Variable
from bayeswork.model.values import Value

# A value for each parent, and the weight that the variable's own values then have.
Case: TypeAlias = tuple[Value, ...]
Row: TypeAlias = Mapping[Value, Number]


def why_no_table(variable: Variable) -> str:
    if variable.repeat:
        return "is repeated"
    if is_continuous(variable.law):
        return "is continuous"
    return "has endless values" if is_endless(variable.law) else ""


def as_written(law: Law) -> tuple[list[str], dict[Case, Row]]:
    """The parents and rows of a table of plain numbers, which keeps its digits, or else no rows."""
    subjects, rows = (law.subjects, law.rows) if isinstance(law, Rows) else ((), (((), law),))
    parents = [subject.name for subject in subjects if isinstance(subject, Ref)]
    written: dict[Case, Row] = {}
    for case, row in rows if len({*parents}) == len(subjects) else ():
        if isinstance(row, Listed) and row.style != "choice":
            weights = {
                key.value: weight.value
                for key, weight in row.entries
                if isinstance(key, Literal)
                and isinstance(weight, Literal)
                and isinstance(weight.value, int | Fraction)
                and weight.value.numerator >= 0
            }
            if len(weights) == len(row.entries) and any(weights.values()):
                written[case] = weights
    return parents, written


def worked_out(variable: Variable, parents: Sequence[Variable]) -> Callable[[Case], Row]:
    lowering = Lowering({each.name: each for each in (*parents, variable)}, {}, cut=0)
    term, derived = lowering.law(variable, 0), is_derived(variable.law)
    places = {parent.name: at for at, parent in enumerate(parents)}

    def row(case: Case) -> Row:
        inputs = {node: case[places[name]] for node, name in lowering.names.items()}
        for node, part in lowering.graph.nodes.items():
            inputs[node] = part.term.formula(inputs)
        result = term.formula(inputs)
        if derived:
            return {result: 1}
        spread = result.listed(0)
        return {value: spread.share(weight) for value, weight in spread.weights.items()}

    return row


def from_joint(joint: Split) -> tuple[list[int], dict[Case, Row]]:
    """The last variable given those of the others that make a difference, and their places."""
    kept = list(range(len(next(iter(joint.weights))) - 1))
    rows = _conditional(joint, kept)
    for at in reversed(kept.copy()):
        fewer = [other for other in kept if other != at]
        simpler = _conditional(joint, fewer)
        if all(simpler[picked(row, fewer)] == rows[picked(row, kept)] for row in joint.weights):
            kept, rows = fewer, simpler
    return kept, rows


def picked(values: Sequence[Value], places: Iterable[int]) -> Case:
    return tuple(values[at] for at in places)


def _conditional(joint: Split, places: Sequence[int]) -> dict[Case, Row]:
    cases: dict[Case, dict[Value, Number]] = {}
    for row, weight in joint.weights.items():
        weights = cases.setdefault(picked(row, places), {})
        weights[row[-1]] = weights.get(row[-1], 0) + weight
    return {
        case: {value: ratio(weight, sum(weights.values())) for value, weight in weights.items()}
        for case, weights in cases.items()
    }
