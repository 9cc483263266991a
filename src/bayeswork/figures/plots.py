"""Figures on a pair of axes: lines, and bars for many numbers."""

import math
from dataclasses import dataclass
from itertools import groupby, pairwise

from matplotlib.ticker import MaxNLocator

from bayeswork.explain.diagrams.data import Bars, Curves, Share, tallest
from bayeswork.explain.diagrams.numerals import rounded
from bayeswork.figures import lettering
from bayeswork.figures.geometry import bounds, ellipse, spread
from bayeswork.figures.marks import (
    ASIDE,
    BODY,
    FAINT,
    LINE,
    STRONG,
    Box,
    Line,
    Pen,
    Point,
    Points,
    Shape,
    Stamps,
    tint,
    visible,
)
from bayeswork.figures.sheet import LABEL_ROOM, Sheet
from bayeswork.model.numbers import from_float

WIDTH = 350
_MOST_SEPARATE_BARS = 120
_MOST_DOTTED = 30


@dataclass(frozen=True, slots=True)
class Scale:
    """A range of values along an axis. A logarithmic one takes their logarithms to base 10."""

    low: float
    high: float
    whole: bool = False
    logarithmic: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        place = math.log10(value) if self.logarithmic else value
        return (place - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole or self.logarithmic)
        slack = (self.high - self.low) * 1e-9
        places = [
            float(f"{place:.12g}")
            for place in locator.tick_values(self.low, self.high)
            if self.low - slack <= place <= self.high + slack
        ]
        values = [10**place if self.logarithmic else place for place in places]
        return [(value, _tick_text(value)) for value in values]


def _tick_text(value: float) -> str:
    text = (
        f"{value:,.10g}" if value == 0 or 1e-4 <= abs(value) < 1e9 else rounded(from_float(value))
    )
    return text.replace("-", "−")


@dataclass(frozen=True, slots=True)
class Plot:
    """A pair of axes, `WIDTH` across, and where their values fall on the sheet."""

    across: Scale
    up: Scale
    top: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def place(self, x: float, y: float) -> Point:
        return WIDTH * self.across.share(x), self.bottom - self.height * self.up.share(y)

    def draw_grid(self, sheet: Sheet) -> None:
        for value, text in self.up.ticks(max(3, round(self.height / 28))):
            y = self.bottom - self.height * self.up.share(value)
            sheet.line(Pen(FAINT, 0.5), (0, y), (WIDTH, y))
            sheet.write((-5, y), text, ASIDE, "right")

    def draw_axis(self, sheet: Sheet, name: str = "") -> None:
        sheet.line(Pen(), (0, self.bottom), (WIDTH, self.bottom))
        longest = lettering.widest([text for _, text in self.across.ticks(8)], ASIDE)
        for value, text in self.across.ticks(min(10, int(WIDTH / (longest + 14)))):
            x = WIDTH * self.across.share(value)
            sheet.line(Pen(), (x, self.bottom), (x, self.bottom + 3))
            sheet.write((x, self.bottom + 5), text, ASIDE, "center", rise=0)
        sheet.write((WIDTH / 2, self.bottom + 18), name, BODY, "center", WIDTH, rise=0)


def draw_columns(sheet: Sheet, bars: Bars) -> None:
    """A panel above a panel, with a bar standing at each number."""
    step = min(after - before for before, after in pairwise(bars.places))
    whole = all(place.is_integer() for place in bars.places)
    across = Scale(bars.places[0] - step, bars.places[-1] + step, whole)
    top = 0.0
    for panel in bars.panels:
        top = sheet.write((0, top), panel.title, STRONG, room=WIDTH - 110, rise=0) + 6
        sheet.write((WIDTH, top - 6), panel.footer, ASIDE, "right", rise=1)
        peak = tallest(*bars.panels) if bars.same_scale else tallest(panel)
        # Numbers too small for a float are drawn against their peak.
        unit = float(peak) if float(peak) > 1e-250 else 1
        if unit != float(peak):
            sheet.write((WIDTH, top), f"in units of {rounded(peak)}", ASIDE, "right", rise=0)
        plot = Plot(across, Scale(0, unit * 1.08), top, 140 if len(bars.panels) == 1 else 62)
        width = WIDTH * step / (across.high - across.low)
        heights = (unit * share.amount.share_of(peak) for share in panel.shares)
        tops = list(map(plot.place, bars.places, heights))
        _draw_runs(sheet, plot, list(zip(panel.shares, tops, strict=True)), width)
        plot.draw_axis(sheet, bars.subject if panel is bars.panels[-1] else "")
        top = plot.bottom + 24


def _draw_runs(sheet: Sheet, plot: Plot, bars: list[tuple[Share, Point]], width: float) -> None:
    """Draw the bars, each run of marked ones on a shade and stronger than the rest."""
    runs = [(role, [top for _, top in run]) for role, run in groupby(bars, lambda b: b[0].role)]
    for role, tops in runs:
        left, right = tops[0][0] - width / 2, tops[-1][0] + width / 2
        sheet.shade(role, left, plot.top - 4, right - left, plot.height + 4)
        sheet.dot(role, ((left + right) / 2, plot.top))
    plot.draw_grid(sheet)
    colour = bars[0][0].label.colour
    for role, tops in runs:
        fill = tint(colour, 0.4) if role == "plain" and len(runs) > 1 else colour
        if len(bars) > _MOST_SEPARATE_BARS:
            sheet.add(Shape(_skyline(tops, max(width, 0.5), plot.bottom), fill))
        else:
            thickness = max(0.8 * width, 0.8)
            sheet.add(
                *(Box(x - thickness / 2, y, thickness, plot.bottom - y, fill) for x, y in tops)
            )


def _skyline(tops: list[Point], width: float, ground: float) -> Points:
    """The outline of many bars. Of those too close to tell apart, the tallest stands for all."""
    outline: list[Point] = []
    for _, close in groupby(tops, lambda top: round(top[0] * 2)):
        x, y = min(close, key=lambda top: top[1])
        if not outline or x - width / 2 - outline[-1][0] > width:
            outline += [*((end, ground) for end, _ in outline[-1:]), (x - width / 2, ground)]
        outline += [(x - width / 2, y), (x + width / 2, y)]
    return (*outline, (outline[-1][0], ground))


def draw_curves(sheet: Sheet, curves: Curves) -> None:
    """Lines, each named where it ends."""
    points = [point for curve in curves.curves for point in curve.points]
    left, low, right, high = bounds([*points, *curves.band])
    across = Scale(left, right, all(x == int(x) for x, _ in points))
    if curves.logarithmic:
        across = Scale(math.log10(left), math.log10(right), logarithmic=True)
    plot = Plot(across, Scale(min(low, 0), high * 1.05 if high or low else 1), 0, 170)
    if curves.band:
        sheet.add(Shape(tuple(plot.place(*point) for point in curves.band), tint(LINE, 0.2)))
    plot.draw_grid(sheet)
    plot.draw_axis(sheet, curves.across)
    sheet.write((0, -8), curves.up, ASIDE, room=WIDTH, rise=1)
    ends = []
    for curve in curves.curves:
        line, colour = tuple(plot.place(*p) for p in curve.points), visible(curve.label.colour)
        sheet.add(Line(line, Pen(colour, 0.9, "dashed") if curve.guide else Pen(colour, 1.6)))
        if len(line) <= _MOST_DOTTED and not curve.guide:
            sheet.add(Stamps(Shape(ellipse((0, 0), (2.2, 2.2), corners=16), colour), line))
        if curve.label.text:
            ends.append((line[-1][1], line[-1][0], curve.label.text))
    ends.sort()
    heights = [lettering.extent(text, LABEL_ROOM)[1] + 1 for _, _, text in ends]
    for (y, x, text), middle in zip(ends, spread([end[0] for end in ends], heights), strict=True):
        sheet.line(Pen(LINE, 0.5), (x + 4, y), (WIDTH + 18, middle))
        sheet.write((WIDTH + 21, middle), text, room=LABEL_ROOM)
