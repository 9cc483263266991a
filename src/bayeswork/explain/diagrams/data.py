"""What a figure shows. Each is plain data, with every number already spelt.

Each kind of body says `in_words` what it shows, for a reader who cannot see it. These are named
tuples because a `show` in the terminal imports them all, and dataclasses are slower to make.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from bayeswork.explain.diagrams.analyses.data import Junction, Spans
from bayeswork.model.numbers import Number, ratio

# What a question makes of part of a figure: its event and evidence both hold ("asked"), only the
# evidence does ("given"), the part holds outcomes of several roles ("mixed"), or none of these.
Role: TypeAlias = Literal["asked", "given", "mixed", "plain"]

_MOST_DESCRIBED = 60


class Label(NamedTuple):
    text: str
    colour: str


class Quantity(NamedTuple):
    """A number and its spelling. The value is None where it is left open or has no meaning."""

    value: Number | None
    text: str
    # What may follow a fraction, such as "≈ 0.643".
    decimal: str = ""
    # The least and the most that an open number can be, where its text gives them.
    ends: tuple[Number, Number] | None = None

    @property
    def size(self) -> float:
        return float(self.value or 0)

    def share_of(self, whole: Number) -> float:
        """Its size against another number, even where both are too small for a float."""
        return float(ratio(self.value or 0, whole))

    @property
    def in_full(self) -> str:
        return f"{self.text} {self.decimal}".strip()


UNKNOWN = Quantity(None, "?")


class Fork(NamedTuple):
    """A branch of a tree and all that follows it. `joint` is the probability of the path so far."""

    label: Label
    chance: Quantity
    joint: Quantity
    role: Role
    branches: tuple["Fork", ...] = ()
    folded: bool = False

    @property
    def name(self) -> str:
        return f"{self.label.text} …" if self.folded else self.label.text


class Tree(NamedTuple):
    stages: tuple[str, ...]
    branches: tuple[Fork, ...]
    total: Quantity

    def in_words(self) -> Iterable[str]:
        for path in paths(self.branches):
            yield f"{', '.join(fork.name for fork in path)}: {path[-1].joint.text}"


def paths(branches: tuple[Fork, ...]) -> Iterator[tuple[Fork, ...]]:
    """Each way from the root to a leaf, from top to bottom."""
    for fork in branches:
        yield from ((fork, *rest) for rest in (paths(fork.branches) if fork.branches else [()]))


class Share(NamedTuple):
    """A labelled part of a whole: a bar, a segment or the end of a flow."""

    label: Label
    amount: Quantity
    role: Role = "plain"

    @property
    def caption(self) -> str:
        return f"{self.label.text}: {self.amount.text}"


class Panel(NamedTuple):
    """A row of shares under one heading."""

    title: str
    shares: tuple[Share, ...]
    footer: str = ""


def _in_words(panels: Iterable[Panel]) -> Iterable[str]:
    return (f"{panel.title}, {share.caption}" for panel in panels for share in panel.shares)


def tallest(*panels: Panel) -> Number:
    """The amount that fills the scale of these panels."""
    amounts = [share.amount for panel in panels for share in panel.shares]
    known = (amount.ends[1] if amount.ends else amount.value or 0 for amount in amounts)
    return 1 if UNKNOWN in amounts else max(known) or 1


class TwoWay(NamedTuple):
    """A table with its totals. A cell's label is that of its column."""

    names: tuple[str, str]
    rows: tuple[Share, ...]
    columns: tuple[Share, ...]
    cells: tuple[tuple[Share, ...], ...]
    total: Quantity

    def in_words(self) -> Iterable[str]:
        return _in_words(map(Panel, (row.label.text for row in self.rows), self.cells))


class Sankey(NamedTuple):
    """A flow for each cell of a table, from its row to its column."""

    table: TwoWay

    def in_words(self) -> Iterable[str]:
        return self.table.in_words()


class Venn(NamedTuple):
    """Events, and a region for each way that they can be true or false."""

    events: tuple[Share, ...]
    regions: tuple[tuple[tuple[bool, ...], Share], ...]
    whole: Quantity
    # Whether most of what lies outside the events is cut away, so that they can be seen.
    cropped: bool = False

    def in_words(self) -> Iterable[str]:
        return (share.caption for _, share in self.regions)


class Bars(NamedTuple):
    """Panels with the same labels. `places` puts many numbers on an axis of their own."""

    subject: str
    panels: tuple[Panel, ...]
    places: tuple[float, ...] = ()
    same_scale: bool = True

    def in_words(self) -> Iterable[str]:
        return _in_words(self.panels)


class GroupedBars(NamedTuple):
    """A group of bars for each panel, on one axis."""

    subject: str
    panels: tuple[Panel, ...]

    def in_words(self) -> Iterable[str]:
        return _in_words(self.panels)


class Contents(NamedTuple):
    """A stacked bar for each panel."""

    panels: tuple[Panel, ...]

    def in_words(self) -> Iterable[str]:
        return _in_words(self.panels)


class Crowd(NamedTuple):
    """Some of the people in an icon array: `filled` shows the first event, `boxed` the second."""

    share: Share
    filled: bool
    boxed: bool


class Icons(NamedTuple):
    people: int
    crowds: tuple[Crowd, ...]

    def in_words(self) -> Iterable[str]:
        return (crowd.share.caption for crowd in self.crowds)


class Graph(NamedTuple):
    """A panel a variable. An arrow joins two by position; a detour passes some left out."""

    nodes: tuple[tuple[Panel, Role], ...]
    arrows: tuple[tuple[int, int], ...]
    detours: tuple[tuple[int, int], ...] = ()

    def in_words(self) -> Iterable[str]:
        return _in_words(panel for panel, _ in self.nodes)


class Curve(NamedTuple):
    """A line through points, named at its end. A guide is thin and dashed."""

    label: Label
    points: tuple[tuple[float, float], ...]
    guide: bool = False


class Curves(NamedTuple):
    """Lines on a pair of axes, in front of a shaded region whose outline is `band`."""

    across: str
    up: str
    curves: tuple[Curve, ...]
    band: tuple[tuple[float, float], ...] = ()
    logarithmic: bool = False

    def in_words(self) -> Iterable[str]:
        names = filter(None, (curve.label.text for curve in self.curves))
        return (f"{self.up} against {self.across}", *names)


class Densities(NamedTuple):
    """Curves up to the height `top`, with some ranges shaded under the last.

    In a fan, each curve is darker than the one before.
    """

    subject: str
    curves: tuple[Curve, ...]
    top: float
    shaded: tuple[tuple[float, float], ...] = ()
    is_fan: bool = False

    def in_words(self) -> Iterable[str]:
        for curve in self.curves:
            x, _ = max(curve.points, key=lambda point: point[1])
            yield f"{curve.label.text or 'density'}: highest near {self.subject} = {x:.3g}"


class Contours(NamedTuple):
    """Heights of at most 1 on a square grid between these ends, shaded above each named level."""

    names: tuple[str, str]
    across: tuple[float, float]
    up: tuple[float, float]
    heights: tuple[tuple[float, ...], ...]
    levels: tuple[tuple[str, float], ...]
    colour: str

    def in_words(self) -> Iterable[str]:
        for name, (low, high) in zip(self.names, (self.across, self.up), strict=True):
            yield f"{name} from {low:.3g} to {high:.3g}"


Body: TypeAlias = (
    Tree
    | TwoWay
    | Sankey
    | Venn
    | Bars
    | GroupedBars
    | Contents
    | Icons
    | Graph
    | Curves
    | Densities
    | Contours
    | Junction
    | Spans
)


class Diagram(NamedTuple):
    """A figure: under its body come the meaning of each role, a conclusion, and small print."""

    title: str
    body: Body
    key: tuple[tuple[Role, str], ...] = ()
    conclusion: str = ""
    notes: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        items = list(islice(self.body.in_words(), _MOST_DESCRIBED + 1))
        items[_MOST_DESCRIBED:] = ["and more"] * len(items[_MOST_DESCRIBED:])
        key = (meaning for _, meaning in self.key)
        parts = (self.title, "; ".join(items), *key, self.conclusion, *self.notes)
        return " ".join(f"{part.removesuffix('.')}." for part in parts if part)


def path_product(path: tuple[Fork, ...]) -> tuple[str, str]:
    """The multiplication along a path, where it is short and known, and what it comes to."""
    factors, joint = [fork.chance.text for fork in path], path[-1].joint.text
    if not 2 <= len(path) <= 4 or UNKNOWN.text in factors:
        return "", equation("", joint)
    if any(factor.startswith("≈") for factor in factors):
        joint = f"≈{joint.removeprefix('≈')}"
    return " × ".join(factor.removeprefix("≈") for factor in factors), equation("", joint)


def equation(left: str, right: str) -> str:
    """Two sides, joined by the sign that is true of them.

    >>> equation("P(A)", "1/3"), equation("P(B)", "≈0.39")
    ('P(A) = 1/3', 'P(B) ≈ 0.39')
    """
    return (f"{left} ≈ {right[1:]}" if right.startswith("≈") else f"{left} = {right}").lstrip()
