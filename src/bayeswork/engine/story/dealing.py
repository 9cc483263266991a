"""Tallies of exchangeable draws, found by dealing out one kind of value at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from bayeswork.engine.story.budget import Pace, foresee, price_of, spend
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.weights import State, summed
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError


@dataclass(frozen=True, slots=True)
class Segment:
    """Draws that all count toward the same tallies."""

    size: int
    tallies: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Tallies:
    """What a block works out. For a `distinct`, `seen` holds what draws outside it have shown."""

    names: tuple[str, ...]
    segments: tuple[Segment, ...]
    seen: tuple[frozenset[State], ...]
    replaced: bool

    @property
    def size(self) -> int:
        return sum(segment.size for segment in self.segments)


@dataclass(frozen=True, slots=True)
class Fault:
    """In place of one tally, or of what a value adds to it. It matters only if that is read."""

    message: str
    error: BayesworkError = field(compare=False)


def too_many_ways() -> BayesworkError:
    cause = "there are too many ways for these repeats to fall"
    return BayesworkError("limit", cause, mend="use fewer repeats, or fewer values in each")


class Dealing:
    """Counts the sequences of draws kind by kind: how many draws of each segment show this kind?

    A state is the draws still open in each segment, and the tallies so far. A `distinct` tally is
    a count and the values seen that a later kind could show again.
    """

    def __init__(self, block: Tallies, kinds: Mapping[Row, int]) -> None:
        self._block, self._names = block, block.names
        self._distinct = [j for j, name in enumerate(block.names) if name == "distinct"]
        extremes = [j for j, name in enumerate(block.names) if name in ("min", "max")]
        sound = [j for j in extremes if not any(isinstance(kind[j], Fault) for kind in kinds)]
        self._leading = sound[0] if sound and len(block.segments) == 1 else None
        self._kinds = self._ordered(self._alike(kinds))

    def _alike(self, kinds: Mapping[Row, int]) -> list[tuple[Row, int, int]]:
        """Each kind, its weight, and how many there are that differ only to one `distinct`."""
        if len(self._distinct) != 1 or len(self._block.segments) != 1:
            return [(kind, weight, 1) for kind, weight in kinds.items()]
        (j,) = self._distinct
        uses = Counter(kind[j] for kind in kinds)
        groups: dict[State, list[Row]] = {}
        for kind, weight in kinds.items():
            alone = uses[kind[j]] > 1 or kind[j] in self._block.seen[j]
            groups.setdefault((kind,) if alone else (kind[:j], kind[j + 1 :], weight), []).append(
                kind
            )
        return [(group[0], kinds[group[0]], len(group)) for group in groups.values()]

    def _ordered(self, kinds: list[tuple[Row, int, int]]) -> list[tuple[Row, int, int]]:
        if self._leading is not None:
            j = self._leading
            return sorted(kinds, key=lambda kind: kind[0][j], reverse=self._names[j] == "min")
        # The last kind takes all the open draws at once, so it should be the commonest.
        kinds = sorted(kinds, key=lambda kind: kind[1] * kind[2])
        if self._distinct:
            j = max(self._distinct, key=lambda at: len({kind[0][at] for kind in kinds}))
            rank = {kind[0][j]: position for position, kind in enumerate(kinds)}
            kinds.sort(key=lambda kind: rank[kind[0][j]])
        return kinds

    def tallies(self) -> dict[State, int]:
        start = tuple(
            0 if name == "sum" else (len(seen), seen) if name == "distinct" else None
            for name, seen in zip(self._names, self._block.seen, strict=True)
        )
        states = {(tuple(segment.size for segment in self._block.segments), start): 1}
        last_shown = {
            (j, kind[j]): at for at, (kind, _, _) in enumerate(self._kinds) for j in self._distinct
        }
        done: dict[State, int] = {}
        pace = Pace(len(self._kinds))
        for at, (kind, weight, copies) in enumerate(self._kinds):
            spent = frozenset(j for j in self._distinct if last_shown[j, kind[j]] == at)
            later = len(self._kinds) - 1 - at
            dealt = self._dealt(states, kind, weight, copies, spent, later)
            pace.reached(later)
            states = {}
            for (left, tallies), ways in dealt.items():
                if any(left):
                    states[left, tallies] = ways
                else:
                    final = tuple(t[0] if isinstance(t, tuple) else t for t in tallies)
                    done[final] = done.get(final, 0) + ways
        return done

    def _dealt(
        self,
        states: Mapping[State, int],
        kind: Row,
        weight: int,
        copies: int,
        spent: frozenset[int],
        later: int,
    ) -> dict[State, int]:
        # The last kind takes all the open draws, so its other rows, which are long, need no room.
        wanted = range(self._block.size + 1) if later else {sum(left) for left, _ in states}
        rows = _covers(weight, copies, self._block.size, self._block.replaced)
        covers = [row if k in wanted else {} for k, row in enumerate(rows)]

        @cache
        def options(left: tuple[int, ...]) -> list[tuple[State, ...]]:
            return list(self._options(left, covers, is_last=not later))

        each = 4 + 2 * sum(map(price_of, kind))
        steps = sum(
            (each + ways.bit_length() // 400) * len(options(left))
            for (left, _), ways in states.items()
        )
        # A state outlasts every kind of which it takes none, so no kind but the last costs less.
        foresee(steps * (later if copies == 1 else 1))
        spend(steps)
        dealt: dict[State, int] = {}
        for (left, tallies), ways in states.items():
            for rest, counts, shown, more in options(left):
                key = (rest, self._added(tallies, kind, counts, shown, spent, any(rest)))
                dealt[key] = dealt.get(key, 0) + ways * more
        return dealt

    def _options(
        self, left: tuple[int, ...], covers: Sequence[Mapping[int, int]], is_last: bool
    ) -> Iterator[tuple[State, ...]]:
        """The draws left open, the count toward each tally, the copies shown, and the ways."""
        spans = [[n] if is_last else range(min(n, len(covers) - 1) + 1) for n in left]
        spend((6 + len(self._names)) * math.prod(map(len, spans)))
        for taken in product(*spans):
            if sum(taken) >= len(covers):
                continue
            places = math.prod(map(math.comb, left, taken))
            rest = tuple(n - k for n, k in zip(left, taken, strict=True))
            counts = [0] * len(self._names)
            for segment, k in zip(self._block.segments, taken, strict=True):
                for j in segment.tallies:
                    counts[j] += k
            for shown, ways in covers[sum(taken)].items():
                yield rest, counts, shown, places * ways

    def _added(
        self,
        tallies: Row,
        kind: Row,
        counts: Sequence[int],
        shown: int,
        spent: frozenset[int],
        is_open: bool,
    ) -> Row:
        added = list(tallies)
        for j, name in enumerate(self._names):
            so_far, part, count = tallies[j], kind[j], counts[j]
            if isinstance(so_far, Fault) or isinstance(part, Fault):
                added[j] = part if count and not isinstance(so_far, Fault) else so_far
            elif name == "sum":
                added[j] = so_far + count * part
            elif name == "distinct":
                number, seen = so_far
                if count and part not in seen:
                    number, seen = number + shown, seen | {part}
                added[j] = (number, seen - {part} if j in spent else seen)
            elif j == self._leading and is_open:
                # A later kind must still come, and will outdo this one.
                added[j] = None
            elif count:
                added[j] = part if so_far is None else (min if name == "min" else max)(so_far, part)
        return tuple(added)


def _covers(weight: int, copies: int, most: int, replaced: bool) -> Iterator[dict[int, int]]:
    """For k draws from `copies` kinds of equal weight, the sequences that show j of the kinds.

    >>> list(_covers(1, 6, 2, replaced=True))
    [{0: 1}, {1: 6}, {1: 6, 2: 30}]
    """
    if most * min(most, copies) > limits.TABLE_ROWS:
        raise too_many_ways()
    yield (row := {0: 1})
    for k in range(most if replaced else min(most, weight * copies)):
        gone = 0 if replaced else k
        steps = (
            step
            for j, ways in row.items()
            for step in ((j, ways * (j * weight - gone)), (j + 1, ways * (copies - j) * weight))
        )
        spend(2 * len(row))
        yield (row := summed(step for step in steps if step[1]))
