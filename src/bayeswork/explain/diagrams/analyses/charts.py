"""A waterfall of weights of evidence, a curve along a constant, and a tornado chart."""

from collections.abc import Iterator
from itertools import cycle
from math import isfinite

from bayeswork.answers.sensitivity.results import Ranking, Sensitivity, Series
from bayeswork.answers.why import Belief, Why, weight
from bayeswork.explain.diagrams.analyses.amounts import amount
from bayeswork.explain.diagrams.analyses.data import SpanRow, Spans, Stretch
from bayeswork.explain.diagrams.colours import GREY, PALETTE
from bayeswork.explain.diagrams.data import Curve, Curves, Diagram, Label, equation
from bayeswork.explain.diagrams.reader import Reader, evidence_wording, tidy, wording
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence
from bayeswork.model.numbers import Number, ratio
from bayeswork.model.questions import AskBest, AskNumber

_MOST_FINDINGS, _MOST_SWINGS = 30, 12
_EVEN = Belief(ratio(1, 2), 1)
# How far past every other bar, in bits, a certainty is drawn.
_BEYOND = 3
_CRAMPED = ratio(1, 40)


def waterfall(reader: Reader, why: Why) -> Diagram:
    reasons, event = why.reasons, wording(why.event)
    if why.total is None or reasons[_MOST_FINDINGS:]:
        cause = f"a waterfall needs an event in doubt, and at most {_MOST_FINDINGS} findings"
        raise BayesworkError("limit", cause, mend="read the table that why(...) gives")
    beliefs = [why.prior, *(reason.after for reason in reasons)]
    bits = [float(found.bits) for belief in beliefs if (found := weight(_EVEN, belief))]
    finite = list(filter(isfinite, bits))
    places = [min(max(x, min(finite) - _BEYOND), max(finite) + _BEYOND) for x in bits]
    chances = [q.text for q in reader.numerals.alike(belief.probability for belief in beliefs)]
    rows = []
    for reason, start, end, chance in zip(reasons, places, places[1:], chances[1:], strict=False):
        name = evidence_wording(Evidence((reason.finding,)))
        factor = f"× {amount(reason.in_order.factor)}" if reason.in_order else "settled"
        mark = ", conflicts" if reason is why.conflict else ""
        rows.append(
            SpanRow(name, (Stretch(start, end, end < start),), f"{factor} → {chance}{mark}")
        )
    notes = ["Each finding multiplies the odds, and so leads to the probability beside it."]
    if bits != places:
        notes.append("A finding that settles the matter has endless weight, and its bar is cut.")
    return Diagram(
        f"How each finding moved the odds of {event}",
        Spans(
            "log odds in bits, where 0 is an even chance",
            tuple(rows),
            ("speaks for it", "speaks against it"),
            ((places[0], f"prior: {chances[0]}"),),
            is_linked=True,
        ),
        conclusion=equation(f"P({event} | the findings)", chances[-1]),
        notes=tuple(notes),
    )


def curve(result: Sensitivity) -> Diagram:
    if float(result.low) == float(result.high):
        cause = "the numbers here are too close together to draw"
        raise BayesworkError("limit", cause, mend="state them in smaller units")
    name, is_decision = tidy(result.constant), bool(result.series[1:])
    flips = [flip for stability in result.decisions for flip in stability.flips]
    marks, positive = [result.stated, *(flip.at for flip in flips)], result.places[1]
    # On an even scale, marks this close to 0 would lie on the axis.
    is_logarithmic = result.low == 0 and positive <= min(marks) <= result.high * _CRAMPED
    is_logarithmic = is_logarithmic and float(min(marks)) > 0
    lines = [
        Curve(Label(label, colour), tuple(p for p in points if p[0] or not is_logarithmic))
        for series, colour in zip(result.series, cycle(PALETTE), strict=False)
        for label, points in _lines(result, series, tidy(series.name) if is_decision else "")
    ]
    heights = [0, *(y for line in lines for _, y in line.points)]

    def guide(place: Number, colour: str, text: str) -> Curve:
        ends = ((float(place), min(heights)), (float(place), max(heights)))
        return Curve(Label(text, colour), ends, guide=True)

    changes = (
        f"{_options(flip.below)} to {_options(flip.above)} at {amount(flip.at)}" for flip in flips
    )
    only = result.series[0]
    up = f"expected {result.decisions[0].decision.by}" if is_decision else tidy(only.name)
    formula = "" if is_decision or not only.formula else f"{up} = {wording(only.formula.expr)}"
    guides = [guide(result.stated, GREY, ""), *(guide(flip.at, "#000000", "") for flip in flips)]
    notes = [f"The grey dashes mark the problem's own value, {amount(result.stated)}."]
    if flips:
        notes.append(f"At black dashes the best option flips: from {'; from '.join(changes)}.")
    return Diagram(
        f"How {'each option' if is_decision else 'the answer'} moves with {name}",
        Curves(name, up, (*guides, *lines), logarithmic=is_logarithmic),
        conclusion=formula.replace("*", "×"),
        notes=tuple(notes),
    )


def _lines(
    result: Sensitivity, series: Series, name: str
) -> Iterator[tuple[str, tuple[tuple[float, float], ...]]]:
    """One line, or where facts leave it open, one for each bound."""
    ends = [(v.low, v.high) if isinstance(v, Bounds) else (v, v) for v in series.values]
    is_open = any(low != high for low, high in ends)
    labels = [f"{name} lower bound", f"{name} upper bound"] if is_open else [name]
    for label, heights in zip(labels, zip(*ends, strict=True), strict=False):
        points = zip(map(float, result.places), map(float, heights), strict=True)
        if finite := tuple((x, y) for x, y in points if isfinite(y)):
            yield label.strip(), finite


def _options(options: tuple[str, ...]) -> str:
    return tidy(" or ".join(options)) or "an open choice"


def tornado(ask: AskNumber | AskBest, ranking: Ranking) -> Diagram:
    if not ranking.swings:
        cause = "none of the problem's numbers moves this answer, so there is nothing to draw"
        raise BayesworkError("model", cause)
    middle, shown = float(ranking.answer), ranking.swings[:_MOST_SWINGS]
    rows = tuple(
        SpanRow(
            tidy(swing.name),
            (Stretch(middle, float(swing.at_high), 0), Stretch(middle, float(swing.at_low), 1)),
            f"{amount(swing.low)} to {amount(swing.high)}",
        )
        for swing in shown
    )
    guides = [(middle, f"as stated: {amount(ranking.answer)}")]
    if isinstance(ask, AskNumber):
        axis = wording(ask.expr)
    else:
        axis = f"the lead of {tidy(ranking.chosen or '')} over the next best option"
        if middle and any(min(swing.at_low, swing.at_high) < 0 for swing in shown):
            guides.append((0, "the choice flips"))
    notes = ["Each number moves alone, between the values beside its bar."]
    if ranking.count > len(shown):
        notes.append(f"{ranking.count - len(shown):,} more move it less.")
    return Diagram(
        "Which numbers move the answer most",
        Spans(axis, rows, ("number raised", "number lowered"), tuple(guides)),
        notes=tuple(notes),
    )
