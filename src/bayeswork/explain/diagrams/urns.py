"""What urns hold: a figure of their contents, and how much is left in one at each draw."""

from collections.abc import Mapping

from bayeswork.answers.results import Combination
from bayeswork.explain.diagrams.data import Contents, Diagram, Panel, Share
from bayeswork.explain.diagrams.focus import Topic
from bayeswork.explain.diagrams.folding import FOLDED, OTHERS, cases_shown, outcomes_within
from bayeswork.explain.diagrams.reader import OPEN, Reader, wording
from bayeswork.explain.diagrams.structure import number_of
from bayeswork.explain.diagrams.subjects import stages_of, wrong_subjects
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import NO_EVIDENCE, Expr, Measure, Ref, equals, evaluate, names_in
from bayeswork.model.laws import Branch, Certain, Law, Listed, Rows
from bayeswork.model.numbers import Number, simplest
from bayeswork.model.operations import operate
from bayeswork.model.problem import Problem
from bayeswork.model.values import Value

_MOST_SEGMENTS = 10


def contents(reader: Reader, topic: Topic) -> Diagram:
    """What the last variable is drawn from in each case, before anything is taken out."""
    stages = stages_of(reader, topic)
    last = names_in(*stages)[-1:]
    subject = next((stage for stage in stages if names_in(stage) == last), None)
    if not isinstance(subject, Ref):
        raise wrong_subjects("contents needs the variable that is drawn", "contents(gummy)")
    each = topic.each or tuple(s for s in reader.structure.stages(subject) if s != subject)
    cases, notes = cases_shown(reader, each, NO_EVIDENCE) if each else ([()], ())
    sizes = [
        urn_size(reader.solver.problem, subject, dict(zip(each, c, strict=True))) for c in cases
    ]
    panels = [
        _urn(reader, subject, each, case, None if None in sizes else size)
        for case, size in zip(cases, sizes, strict=True)
    ]
    shares = [share for panel in panels for share in panel.shares]
    notes += (FOLDED,) * any(share.label == OTHERS for share in shares)
    notes += (OPEN,) * any(share.amount.value is None for share in shares)
    title = f"What each {wording(*each)} holds" if each else f"What {subject.name} is drawn from"
    return Diagram(title, Contents(tuple(panels)), notes=notes)


def _urn(
    reader: Reader, subject: Expr, each: tuple[Expr, ...], case: Combination, size: Number | None
) -> Panel:
    """The counts in an urn of a known size, and otherwise its shares."""
    evidence, numerals = NO_EVIDENCE.and_given(*map(equals, each, case)), reader.numerals
    shares = (
        Share(
            outcome.label,
            numerals.quantity(outcome.chance)
            if size is None or isinstance(outcome.chance, Bounds)
            else numerals.count(simplest(outcome.chance * size)),
        )
        for outcome in outcomes_within(_MOST_SEGMENTS, reader, (subject,), evidence)
    )
    footer = "" if size is None else f"{numerals.count(size).text} in all"
    return Panel(reader.label(each, case).text if each else "", tuple(shares), footer)


def urn_size(problem: Problem, draw: Expr, known: Mapping[Expr, Value]) -> Number | None:
    """How many things are left in the urn for this draw, if `known` says which urn it is."""
    if not isinstance(draw, Ref):
        return None
    try:
        law = _law_in_case(problem, draw, known)
        if not isinstance(law, Listed) or law.style != "urn":
            return None
        counts = [_value(problem, count, draw, known) for _, count in law.entries if count]
    except LookupError:
        return None
    repeat = problem.variables[draw.name].repeat
    taken = sum(isinstance(other, Ref) and other.name == draw.name for other in known)
    size = operate("+", *counts, -taken if repeat and repeat.replacement == "without" else 0)
    return None if isinstance(size, str) else size


def _law_in_case(problem: Problem, draw: Ref, known: Mapping[Expr, Value]) -> Law | None:
    law: Law | None = problem.variables[draw.name].law
    while isinstance(law, Rows | Branch):
        if isinstance(law, Branch):
            law = law.then if _value(problem, law.condition, draw, known) else law.otherwise
        else:
            case = tuple(_value(problem, subject, draw, known) for subject in law.subjects)
            law = dict(law.rows).get(case, law.otherwise)
    return law


def _value(problem: Problem, expr: Expr, within: Ref, known: Mapping[Expr, Value]) -> Value:
    def look_up(part: Ref | Measure) -> Value:
        if part not in known and isinstance(part, Ref):
            law = _law_in_case(problem, part, known)
            if isinstance(law, Certain):
                return _value(problem, law.value, part, known)
        return known[part]

    repeat = problem.variables[within.name].repeat
    return evaluate(expr, {repeat.index: number_of(within)} if repeat else {}, look_up)
