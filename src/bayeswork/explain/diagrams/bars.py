"""Bars: a distribution, a Bayes table, a panel a case, and a run of updates."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bayeswork.answers.results import BayesTable, Choice, Combination, Interval, Updates
from bayeswork.explain.diagrams.data import (
    Bars,
    Curve,
    Curves,
    Diagram,
    GroupedBars,
    Label,
    Panel,
    Share,
    equation,
)
from bayeswork.explain.diagrams.focus import Topic, answer_line, measure_wording
from bayeswork.explain.diagrams.folding import cases_shown, spaced
from bayeswork.explain.diagrams.reader import (
    Chance,
    Reader,
    evidence_wording,
    titled,
    told_apart,
    weight,
    wording,
)
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Evidence,
    Expr,
    Measure,
    event_of,
)
from bayeswork.model.numbers import Number
from bayeswork.model.questions import AskMode, AskNumber, AskRegion, AskUpdates

_MOST_ROWS = 24
# More numbers than this go along an axis, and not a row each.
_MOST_NUMBER_ROWS = 12
_MOST_GROUPED = 20
_MOST_LINES = 6
# On an axis, the ends are cut where every panel is below this share of its peak.
_VISIBLE = 1e-3
_FLOAT_RANGE = 10**250
_RANGES = "Where the facts leave a probability open, the range that they allow is given."

Column = Mapping[Combination, Chance | None]


@dataclass(frozen=True, slots=True)
class _Axis:
    """The values that get a bar in every panel."""

    reader: Reader
    subjects: tuple[Expr, ...]
    values: tuple[Combination, ...]
    places: tuple[float, ...]
    notes: tuple[str, ...]

    def panel(
        self, title: str, column: Column, marked: Collection[Combination] = (), footer: str = ""
    ) -> Panel:
        numerals, chances = self.reader.numerals, [column.get(values, 0) for values in self.values]
        amounts = (
            numerals.ranged(chance) if isinstance(chance, Bounds) else amount
            for chance, amount in zip(chances, numerals.alike(chances), strict=True)
        )
        shares = (
            Share(self.label(values), amount, "asked" if values in marked else "plain")
            for values, amount in zip(self.values, amounts, strict=True)
        )
        return Panel(title, tuple(shares), footer)

    def label(self, values: Combination) -> Label:
        label = self.reader.label(self.subjects, values)
        if isinstance(values[-1], str | bool):
            return label
        return Label(label.text, self.reader.colours.of_subject(self.subjects[-1]))

    def bars(self, *panels: Panel, same_scale: bool = True) -> Bars:
        return Bars(wording(*self.subjects), panels, self.places, same_scale)


def _axis(
    reader: Reader, subjects: tuple[Expr, ...], *columns: Column, most: int = _MOST_ROWS
) -> _Axis:
    heights: dict[Combination, float] = {}
    for column in columns:
        sizes = {values: float(weight(chance or 0)) for values, chance in column.items()}
        peak = max(sizes.values()) or 1
        for values, size in sizes.items():
            heights[values] = heights.get(values, 0) + size / peak
    is_open = any(isinstance(p, Bounds) for column in columns for p in column.values())
    notes = [_RANGES] if is_open else []
    numbers: dict[Combination, Number] = {
        values: values[0]
        for values in heights
        if len(values) == 1 and not isinstance(values[0], str | bool)
    }
    kept = list(heights)
    if len(numbers) == len(heights):
        kept.sort(key=numbers.__getitem__)
        is_long = len(kept) > min(most, _MOST_NUMBER_ROWS) and not is_open
        if is_long and _fit_an_axis(numbers[kept[0]], numbers[kept[-1]]):
            visible = [at for at, values in enumerate(kept) if heights[values] >= _VISIBLE]
            if len(kept) > max(_MOST_ROWS, visible[-1] - visible[0] + 5):
                kept = kept[max(visible[0] - 2, 0) : visible[-1] + 3]
                notes.append("Values further out are too improbable to see, and are left off.")
            places = tuple(float(numbers[values]) for values in kept)
            return _Axis(reader, subjects, tuple(kept), places, tuple(notes))
    if len(kept) > most:
        tallest = set(sorted(kept, key=lambda values: -heights[values])[:most])
        notes.append(f"Folded to fit: the {len(kept) - most:,} least probable are left out.")
        kept = [values for values in kept if values in tallest]
    return _Axis(reader, subjects, tuple(kept), (), tuple(notes))


def _fit_an_axis(least: Number, greatest: Number) -> bool:
    """Whether floats can hold these ends, and the ticks between them would read differently."""
    size = max(-least, greatest)
    return size * _FLOAT_RANGE > 1 and size < min(_FLOAT_RANGE, (greatest - least) * 10**9)


def distribution(reader: Reader, topic: Topic, subjects: tuple[Expr, ...]) -> Diagram:
    """A distribution, with the values that its question picks marked."""
    column = reader.outcomes(subjects, topic.evidence)
    axis = _axis(reader, subjects, column)
    marked, meaning = _picked(reader, topic, subjects, list(column))
    title = titled(f"Distribution of {wording(*subjects)}", topic.evidence)
    body = axis.bars(axis.panel("probability", column, marked))
    return _marked(title, body, marked, meaning, axis.notes)


def _marked(
    title: str, body: Bars, marked: set[Combination], meaning: str, notes: tuple[str, ...]
) -> Diagram:
    if marked:
        return Diagram(title, body, (("asked", meaning),), notes=notes)
    return Diagram(title, body, conclusion=meaning, notes=notes)


def _picked(
    reader: Reader, topic: Topic, subjects: tuple[Expr, ...], values: Sequence[Combination]
) -> tuple[set[Combination], str]:
    """The values that a question picks, and what they are."""
    ask, event = topic.ask, topic.event
    if event is not None:
        meaning = answer_line(reader, event, topic.evidence)
        if reader.solver.probability(event, topic.evidence) == 0 or not reader.structure.is_settled(
            event, subjects
        ):
            return set(), meaning
        if subjects == (event,):
            return {(True,)}, meaning
        return set(reader.possible(subjects, topic.evidence.and_given(event))), meaning
    if isinstance(ask, AskNumber) and isinstance(ask.expr, Measure):
        value = reader.numerals.count(reader.solver.value(ask.expr))
        asked = measure_wording(ask.expr.name, ask.expr.arguments, topic.evidence)
        return set(), equation(asked, value.text)
    if not isinstance(ask, AskRegion | AskMode):
        return set(), ""
    name = "most probable"
    if isinstance(ask, AskRegion):
        kind = "credible set" if ask.name == "credible" else "equal-tailed interval"
        name = f"the {wording(ask.mass)} {kind}"
    match reader.solver.result(ask):
        case Choice(values=chosen, mass=mass):
            picked = set(chosen)
        case Interval(low, high, mass):
            picked = {v for v in values if not isinstance(v[0], str) and low <= v[0] <= high}
        case _:
            return set(), ""
    return picked, f"{name}, with probability {reader.numerals.quantity(mass).in_full}"


def bayes_table(reader: Reader, topic: Topic, subjects: tuple[Expr, ...]) -> Diagram:
    """The update on what follows the bar or, with nothing there, on all that was observed."""
    before = Evidence(topic.evidence.observed) if topic.evidence.given else NO_EVIDENCE
    new = Evidence(topic.evidence.observations[len(before.observed) :])
    table = reader.solver.bayes_table(subjects, before, new.observations)
    prior, likelihood, product, posterior = (
        _column(table, column)
        for column in (table.prior, table.likelihood, table.product, table.posterior)
    )
    axis = _axis(reader, subjects, prior, posterior)
    marked, meaning = _picked(reader, topic, subjects, table.hypotheses)
    one, evidence = (reader.numerals.quantity(total).text for total in (1, table.evidence))
    body = axis.bars(
        axis.panel("prior", prior, marked, equation("sum", one)),
        axis.panel("likelihood", likelihood, marked),
        axis.panel("prior × likelihood", product, marked, equation("sum", evidence)),
        axis.panel("posterior", posterior, marked, equation("sum", one)),
        same_scale=not axis.places and table.evidence * 10 >= 1,
    )
    title = titled(f"Updating {wording(*subjects)} on {evidence_wording(new)}", before)
    scale = "" if body.same_scale else " Each panel has its own scale."
    note = f"The posterior is prior × likelihood, divided by the sum of those products.{scale}"
    return _marked(title, body, marked, meaning, (note, *axis.notes))


def _column(table: BayesTable, numbers: Sequence[Chance | None]) -> Column:
    return dict(zip(table.hypotheses, numbers, strict=True))


def by_case(reader: Reader, topic: Topic, subjects: tuple[Expr, ...]) -> Diagram:
    cases, notes = cases_shown(reader, topic.each, topic.evidence)
    events = [event_of(topic.each, case) for case in cases]
    columns = [reader.outcomes(subjects, topic.evidence.and_given(event)) for event in events]
    axis = _axis(reader, subjects, *columns)
    panels = map(axis.panel, map(wording, events), columns)
    title = f"Distribution of {wording(*subjects)} for each {wording(*topic.each)}"
    return Diagram(titled(title, topic.evidence), axis.bars(*panels), notes=(*notes, *axis.notes))


def updates(reader: Reader, ask: AskUpdates) -> Diagram:
    """A group of bars for each step; or a line for each hypothesis; or else for some steps."""
    result = reader.solver.result(ask)
    assert isinstance(result, Updates)
    subject, tables = wording(ask.subject), [step.table for step in result.steps]
    columns = [dict(result.prior.outcomes), *(_column(t, t.posterior) for t in tables)]
    axis = _axis(reader, (ask.subject,), columns[0], columns[-1], most=_MOST_LINES)
    title = f"Belief about {subject}, step by step"
    if axis.places:
        steps = spaced(range(len(columns)), 4)
        panels = (axis.panel(_after(step), columns[step]) for step in steps)
        return Diagram(title, axis.bars(*panels, same_scale=False), notes=axis.notes)
    labels = told_apart([reader.label((ask.subject,), values) for values in axis.values])
    if len(columns) * (len(labels) + 1) <= _MOST_GROUPED:
        names = ["prior", *(f"after {evidence_wording(Evidence(t.observations))}" for t in tables)]
        amounts = (
            reader.numerals.alike(c.get(values, 0) for values in axis.values) for c in columns
        )
        groups = map(Panel, names, (tuple(map(Share, labels, some)) for some in amounts))
        return Diagram(title, GroupedBars(subject, tuple(groups)), notes=axis.notes)
    curves = (
        Curve(label, tuple(enumerate(float(weight(c.get(values) or 0)) for c in columns)))
        for label, values in zip(labels, axis.values, strict=True)
    )
    body = Curves("observations so far", "probability", tuple(curves))
    return Diagram(title, body, notes=axis.notes)


def _after(step: int) -> str:
    return f"after {step:,} observation{'s' * (step > 1)}" if step else "prior"
