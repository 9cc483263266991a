"""Diagrams of continuous quantities: a posterior beside its prior, a fan of updates, contours."""

from collections.abc import Sequence
from contextlib import suppress

from bayeswork.answers import densities
from bayeswork.answers.density_results import Region
from bayeswork.answers.results import Amount, Interval
from bayeswork.engine.continuous import sketches
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.explain.densities.areas import stretch_of
from bayeswork.explain.diagrams.colours import GREY, PALETTE
from bayeswork.explain.diagrams.data import Contours, Curve, Densities, Diagram, Label, equation
from bayeswork.explain.diagrams.focus import Topic, answer_line, measure_wording
from bayeswork.explain.diagrams.folding import spaced
from bayeswork.explain.diagrams.numerals import GAP, rounded
from bayeswork.explain.diagrams.reader import Reader, titled, told_apart, wording
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    event_of,
    is_constant,
    number,
)
from bayeswork.model.numbers import Number, to_float
from bayeswork.model.questions import AskMode, AskNumber, AskRegion, AskUpdates

_BLUE, _ORANGE, *_ = PALETTE
_MOST_CURVES = 8
_MASSES = (0.5, 0.9, 0.99)


def diagram(reader: Reader, topic: Topic) -> Diagram | None:
    """None unless the topic is a continuous quantity, two of them, or a range of one."""
    stretch = _stretch(topic.event) if topic.event else None
    subjects = topic.subjects or ((stretch[0],) if stretch else ())
    if not subjects or not all(
        densities.is_continuous(reader.solver, s, topic.evidence) for s in subjects
    ):
        return None
    if len(subjects) > 2:
        cause = "a figure can show the density of one continuous quantity, or of two"
        raise BayesworkError("unsupported", cause, mend="name fewer, as in bars(x, y)")
    if len(subjects) == 2:
        return _contours(reader, subjects, topic.evidence)
    if isinstance(topic.ask, AskUpdates):
        return _fan(reader, subjects[0], topic.evidence)
    if topic.each:
        return _by_case(reader, subjects[0], topic)
    shaded = stretch[1:] if stretch and stretch[0] == subjects[0] else None
    return _posterior(reader, subjects[0], topic, shaded)


def _stretch(event: Expr) -> tuple[Expr, Expr, Expr] | None:
    """An event as a range, with `a > b` as one of `a − b`."""
    match event:
        case Apply("<" | "<=" | ">" | ">=" as sign, (left, right)) if not (
            is_constant(left) or is_constant(right)
        ):
            return stretch_of(Apply(sign, (Apply("-", (left, right)), Literal(0))))
    return stretch_of(event)


def _curve(label: Label, marginal: Marginal, x: Sequence[float], guide: bool = False) -> Curve:
    return Curve(label, tuple(zip(x, sketches.heights(marginal, x), strict=True)), guide)


def _posterior(
    reader: Reader, subject: Expr, topic: Topic, ends: tuple[Expr, Expr] | None
) -> Diagram:
    solver, evidence = reader.solver, topic.evidence
    posterior = densities.marginal(solver, subject, evidence)
    if posterior.point_mass == 1:
        cause = f"{wording(subject)} takes only separate values here, so it has no density to draw"
        raise BayesworkError("unsupported", cause, mend="draw an event, as in bars(x > 0)")
    marginals = [*_prior(reader, subject), posterior] if evidence else [posterior]
    shaded, meaning, conclusion = _shading(reader, topic, ends)
    x = sketches.places(marginals, [end for piece in shaded for end in piece], is_last_main=True)
    curves = [_curve(Label("posterior" if evidence else "", _BLUE), posterior, x)]
    top, notes = sketches.ceiling(posterior), []
    if marginals[1:]:
        prior = _curve(Label("prior", GREY), marginals[0], x)
        curves[:0] = [prior, *_likelihood(prior, curves[0], top)]
        top = max(
            top, min(max(y for _, y in prior.points), sketches.ceiling(marginals[0]), 2 * top)
        )
        notes += ["The likelihood is scaled to the height of the posterior."] * (len(curves) == 3)
    if posterior.point_mass:
        share = reader.numerals.quantity(posterior.point_mass).text
        notes.append(f"Single values hold a further {share}, which a density cannot show.")
    return Diagram(
        titled(f"The density of {wording(subject)}", evidence),
        Densities(wording(subject), tuple(curves), top, shaded),
        (("asked", meaning),) if shaded else (),
        conclusion,
        tuple(notes),
    )


def _prior(reader: Reader, subject: Expr) -> list[Marginal]:
    """Nothing if the subject has a value only given the evidence, or the prior is out of reach."""
    with suppress(BayesworkError):
        prior = densities.marginal(reader.solver, subject, NO_EVIDENCE)
        return [prior] if prior.sketch else []
    return []


def _likelihood(prior: Curve, posterior: Curve, top: float) -> list[Curve]:
    """The posterior over the prior, wherever the prior is not too small for a float."""
    pairs = zip(prior.points, posterior.points, strict=True)
    ratios = [(x, after / before) for (x, before), (_, after) in pairs if before > 1e-300]
    highest = max((ratio for _, ratio in ratios), default=0)
    points = tuple((x, top * ratio / highest) for x, ratio in ratios if highest)
    return [Curve(Label("likelihood", _ORANGE), points, guide=True)] if points else []


def _shading(
    reader: Reader, topic: Topic, ends: tuple[Expr, Expr] | None
) -> tuple[tuple[tuple[float, float], ...], str, str]:
    """The ranges to shade, what they stand for, and the answer in words."""
    pieces: Sequence[tuple[Number, Number]] = ()
    meaning = conclusion = ""
    match topic.ask, topic.ask and reader.solver.result(topic.ask):
        case _ if ends and topic.event:
            pieces, meaning = [(number(ends[0]), number(ends[1]))], wording(topic.event)
            conclusion = answer_line(reader, topic.event, topic.evidence)
        case AskRegion(name, _, mass), Interval() | Region() as region:
            pieces = region.pieces if isinstance(region, Region) else [(region.low, region.high)]
            kind = "region of highest density" if name == "credible" else "equal-tailed interval"
            meaning = f"the {wording(mass)} {kind}"
            spans = (f"{_text(reader, low)} to {_text(reader, high)}" for low, high in pieces)
            conclusion = f"From {' and from '.join(spans)}"
        case AskNumber(Measure(name, arguments)), Amount(value):
            conclusion = equation(
                measure_wording(name, arguments, topic.evidence), _text(reader, value)
            )
        case AskMode(subjects), Amount(value):
            conclusion = equation(
                measure_wording("mode", subjects, topic.evidence), _text(reader, value)
            )
    return tuple((to_float(low), to_float(high)) for low, high in pieces), meaning, conclusion


def _text(reader: Reader, value: Number) -> str:
    return GAP if reader.numerals.blank else rounded(value)


def _several(subject: Expr, title: str, labelled: dict[Label, Marginal], is_fan: bool) -> Diagram:
    x = sketches.places(list(labelled.values()), [], is_last_main=is_fan)
    curves = tuple(_curve(label, marginal, x) for label, marginal in labelled.items())
    return Diagram(
        title,
        Densities(
            wording(subject), curves, max(map(sketches.ceiling, labelled.values())), is_fan=is_fan
        ),
    )


def _fan(reader: Reader, subject: Expr, evidence: Evidence) -> Diagram:
    seen = evidence.observations
    labelled = {
        Label(f"after {count}" if count else "prior", _BLUE if count else GREY): densities.marginal(
            reader.solver, subject, Evidence(seen[:count])
        )
        for count in spaced(range(len(seen) + 1), _MOST_CURVES)
    }
    return _several(
        subject,
        f"The density of {wording(subject)}, as observations come in",
        labelled,
        is_fan=True,
    )


def _by_case(reader: Reader, subject: Expr, topic: Topic) -> Diagram:
    cases = list(reader.possible(topic.each, topic.evidence))
    events = [event_of(topic.each, case) for case in cases]
    given = [topic.evidence.and_given(event) for event in events]
    if len(cases) > _MOST_CURVES or not all(
        densities.is_continuous(reader.solver, subject, e) for e in given
    ):
        cause = f"this needs a density in each case, and at most {_MOST_CURVES} cases"
        raise BayesworkError("unsupported", cause, mend="draw the cases that matter one at a time")
    labels = told_apart([reader.label(topic.each, case) for case in cases])
    marginals = (densities.marginal(reader.solver, subject, each) for each in given)
    title = titled(
        f"The density of {wording(subject)} for each {wording(*topic.each)}", topic.evidence
    )
    return _several(subject, title, dict(zip(labels, marginals, strict=True)), is_fan=False)


def _contours(reader: Reader, subjects: tuple[Expr, ...], evidence: Evidence) -> Diagram:
    solver = reader.solver
    across, up = (
        sketches.window(densities.marginal(solver, subject, evidence)) for subject in subjects
    )
    belief = solver.continuous.known(solver.closed_evidence(evidence)).belief(subjects)
    assert belief is not None
    grid = sketches.surface(belief, [across, up])
    levels = tuple(
        zip((f"{mass:.0%}" for mass in _MASSES), sketches.levels(grid, _MASSES), strict=True)
    )
    body = Contours(
        (wording(subjects[0]), wording(subjects[1])),
        across,
        up,
        tuple(map(tuple, grid.tolist())),
        levels,
        _BLUE,
    )
    note = "Each outline is the region of highest density that holds about that share."
    title = f"The joint density of {wording(subjects[0])} and {wording(subjects[1])}"
    return Diagram(titled(title, evidence), body, notes=(note,))
