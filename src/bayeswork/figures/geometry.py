"""Points and curves that several figures need."""

import math
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from bayeswork.figures.marks import Point, Points


def ellipse(centre: Point, radii: Point, turn: float = 0, corners: int = 120) -> Points:
    angles = (math.tau * corner / corners for corner in range(corners))
    upright = tuple((radii[0] * math.cos(angle), radii[1] * math.sin(angle)) for angle in angles)
    return tuple((centre[0] + x, centre[1] + y) for x, y in turned(upright, turn))


def turned(points: Points, turn: float) -> Points:
    """The points, turned about the origin by an angle in radians."""
    cos, sin = math.cos(turn), math.sin(turn)
    return tuple((x * cos - y * sin, x * sin + y * cos) for x, y in points)


def rectangle(left: float, top: float, right: float, bottom: float) -> Points:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def bounds(points: Sequence[Point]) -> tuple[float, float, float, float]:
    """Left, top, right and bottom."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def bend(start: Point, end: Point, steps: int = 24) -> Points:
    """An S-curve that leaves and arrives level."""
    (x, y), (across, down) = start, (end[0] - start[0], end[1] - start[1])
    shares = (step / steps for step in range(steps + 1))
    return tuple((x + across * t, y + down * t * t * (3 - 2 * t)) for t in shares)


def stacked(sizes: Sequence[float], gap: float = 0, start: float = 0) -> list[float]:
    """Where each of a run of things begins, and where one more would.

    >>> stacked([10, 20], gap=5)
    [0, 15, 40]
    """
    return list(accumulate((size + gap for size in sizes), initial=start))


def spread(wanted: Sequence[float], sizes: Sequence[float]) -> list[float]:
    """The nearest centres to those wanted at which things keep their order and do not overlap.

    >>> spread([10, 10, 50], [4, 4, 4])
    [8.0, 12.0, 50.0]
    """
    packed = [start + size / 2 for start, size in zip(stacked(sizes), sizes, strict=False)]
    # Things that touch move as one block, by the mean of the moves that they want.
    blocks: list[list[float]] = []
    for centre, place in zip(wanted, packed, strict=True):
        blocks.append([centre - place])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    moves = (fmean(block) for block in blocks for _ in block)
    return [place + move for place, move in zip(packed, moves, strict=True)]
