"""Bars with a label each: in rows, in groups, and stacked."""

from bayeswork.explain.diagrams.data import Bars, Contents, GroupedBars, Share, tallest
from bayeswork.figures import lettering
from bayeswork.figures.geometry import spread, stacked
from bayeswork.figures.marks import (
    ASIDE,
    INK,
    LINE,
    PAPER,
    SMALL,
    STRONG,
    Box,
    Font,
    Pen,
    is_dark,
    outline,
    tint,
)
from bayeswork.figures.sheet import LABEL_ROOM, Sheet
from bayeswork.model.numbers import Number, ratio

_THICKNESS = 12
_PANELS_ACROSS = 4
_LONGEST = {1: 200, 2: 120, 3: 80, 4: 62}
_GROUP_HEIGHT = 130
_STACK_LENGTH = 330


def bar(sheet: Sheet, share: Share, left: float, top: float, width: float, height: float) -> None:
    if share.amount.value:
        sheet.add(Box(left, top, width, height, share.label.colour, outline(share.label.colour)))


def draw_rows(sheet: Sheet, bars: Bars) -> None:
    """Panels side by side, with a row for each label."""
    rows = -(-len(bars.panels) // _PANELS_ACROSS)
    across = -(-len(bars.panels) // rows)
    length = _LONGEST[across]
    numbers = [_number(bars, share) for panel in bars.panels for share in panel.shares]
    width = length + lettering.widest(numbers, SMALL) + 14
    titles, _ = lettering.extent_of_all([panel.title for panel in bars.panels], 100, STRONG)
    width = max(width, titles + 8, lettering.widest([p.footer for p in bars.panels], ASIDE) + 10)
    labels = [share.label.text for share in bars.panels[0].shares]
    heights = [lettering.extent(label, LABEL_ROOM)[1] + 7 for label in labels]
    top = 0.0
    for first in range(0, len(bars.panels), across):
        panels = bars.panels[first : first + across]
        top += max(
            lettering.extent(bars.subject, LABEL_ROOM, ASIDE)[1],
            lettering.extent_of_all([panel.title for panel in panels], width - 6, STRONG)[1],
        )
        ys = stacked(heights, start=top + 4)
        _draw_labels(sheet, bars, ys, len(panels) * width)
        for at, panel in enumerate(panels):
            peak = tallest(*bars.panels) if bars.same_scale else tallest(panel)
            left = at * width
            sheet.write((left, top), panel.title, STRONG, room=width - 6, rise=1)
            for share, y, height in zip(panel.shares, ys, heights, strict=False):
                middle = y + height / 2
                size = _draw_row(sheet, share, left, middle - _THICKNESS / 2, length, peak)
                sheet.write((left + size + 4, middle), _number(bars, share), SMALL)
            sheet.line(Pen(LINE), (left, ys[0]), (left, ys[-1]))
            sheet.write((left, ys[-1] + 3), panel.footer, ASIDE, rise=0)
        top = ys[-1] + 16


def _draw_row(
    sheet: Sheet, share: Share, left: float, top: float, length: float, peak: Number
) -> float:
    """Draw a bar, which is pale over any range that is left open, and give its length."""
    colour, value = share.label.colour, share.amount.value or 0
    least, most = share.amount.ends or (value, value)
    for end, fill in {most: tint(colour, 0.25), least: colour}.items():
        if end:
            size = length * float(ratio(end, peak))
            sheet.add(Box(left, top, size, _THICKNESS, fill, outline(colour)))
    return length * float(ratio(most, peak))


def _number(bars: Bars, share: Share) -> str:
    return share.amount.in_full if len(bars.panels) == 1 else share.amount.text


def _draw_labels(sheet: Sheet, bars: Bars, ys: list[float], right: float) -> None:
    shares = bars.panels[0].shares
    left = -24 - lettering.extent_of_all([share.label.text for share in shares], LABEL_ROOM)[0]
    sheet.write((-7, ys[0] - 4), bars.subject, ASIDE, "right", LABEL_ROOM, rise=1)
    for share, top, bottom in zip(shares, ys, ys[1:], strict=False):
        sheet.shade(share.role, left, top + 1, right - left, bottom - top - 2)
        sheet.dot(share.role, (left + 9, (top + bottom) / 2))
        sheet.write((-7, (top + bottom) / 2), share.label.text, align="right", room=LABEL_ROOM)


def draw_groups(sheet: Sheet, bars: GroupedBars) -> None:
    """A group of upright bars for each panel, each bar named under it."""
    shares = [share for panel in bars.panels for share in panel.shares]
    numbers = lettering.widest([share.amount.text for share in shares], SMALL)
    names, name_height = lettering.extent_of_all([s.label.text for s in shares], 60, SMALL)
    pitch = max(numbers, names, 22) + 5
    width = pitch * len(bars.panels[0].shares)
    scale = _GROUP_HEIGHT / float(tallest(*bars.panels))
    titles, _ = lettering.extent_of_all([panel.title for panel in bars.panels], width + 14, STRONG)
    for at, panel in enumerate(bars.panels):
        left = at * max(width + 22, titles + 8)
        for place, share in enumerate(panel.shares):
            middle, size = left + (place + 0.5) * pitch, share.amount.size * scale
            thickness = min(pitch - 5, 30)
            bar(sheet, share, middle - thickness / 2, -size, thickness, size)
            sheet.write((middle, -size - 2), share.amount.text, SMALL, "center", rise=1)
            sheet.write((middle, 3), share.label.text, SMALL, "center", 60, rise=0)
        sheet.line(Pen(), (left, 0), (left + width, 0))
        at_foot = (left + width / 2, name_height + 8)
        sheet.write(at_foot, panel.title, STRONG, "center", width + 14, rise=0)


def draw_stacks(sheet: Sheet, contents: Contents) -> None:
    """A bar for each panel, cut into its shares. What a share has no room for is written above."""
    totals = [sum(share.amount.value or 0 for share in panel.shares) for panel in contents.panels]
    # Very unequal urns each get the full length, since the small ones could not be seen.
    one_scale = not all(totals) or max(totals) <= 4 * min(totals)
    top = 0.0
    for panel, total in zip(contents.panels, totals, strict=True):
        full = (max(totals) if one_scale else total) or 1
        known = [share for share in panel.shares if share.amount.value is not None]
        sizes = [_STACK_LENGTH * share.amount.share_of(full) for share in known]
        *lefts, right = stacked(sizes)
        height = max(24, lettering.extent(panel.title, LABEL_ROOM)[1])
        crowded = [
            (left + size / 2, share.caption)
            for share, left, size in zip(known, lefts, sizes, strict=True)
            if lettering.width(share.caption, SMALL) + 6 > size
        ]
        top += _draw_callouts(sheet, crowded, top)
        middle = top + height / 2
        for share, left, size in zip(known, lefts, sizes, strict=True):
            colour = share.label.colour
            sheet.add(Box(left, top, size, height, colour, Pen(INK, 0.5)))
            if (left + size / 2, share.caption) not in crowded:
                font = Font(SMALL.size, PAPER if is_dark(colour) else INK)
                sheet.write((left + size / 2, middle), share.caption, font, "center")
        unknown = ", ".join(share.caption for share in panel.shares if share not in known)
        sheet.write((-7, middle), panel.title, align="right", room=LABEL_ROOM)
        sheet.write((right + 6, middle), panel.footer or unknown, ASIDE)
        top += height + 10


def _draw_callouts(sheet: Sheet, captions: list[tuple[float, str]], top: float) -> float:
    """Write captions in a row, each with a line down to its place, and give the height taken."""
    if not captions:
        return 0
    places, texts = [place for place, _ in captions], [text for _, text in captions]
    widths = [lettering.extent(text, 80, SMALL)[0] + 8 for text in texts]
    height = lettering.extent_of_all(texts, 80, SMALL)[1]
    for text, place, x in zip(texts, places, spread(places, widths), strict=True):
        sheet.write((x, top + height), text, SMALL, "center", 80, rise=1)
        sheet.line(Pen(LINE, 0.6), (x, top + height + 1), (place, top + height + 10))
    return height + 10
