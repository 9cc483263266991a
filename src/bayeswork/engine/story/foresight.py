"""Signs, early in a sweep, that it will end past a limit. They spare the wait for its refusal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from bayeswork.engine.story.budget import Pace
from bayeswork.engine.story.plan import Entry, Worker
from bayeswork.engine.story.tables import Table, too_large

# So many draws held at once have over a billion cases, unless most of those cannot occur.
_HOPELESS_WIDTH = 30
_TELLING_WIDTH = 13
# A table worth a rehearsal of what follows. The next is worth one if it is so many times larger.
_REHEARSED_ROWS, _REHEARSED_GROWTH = 40_000, 4


class Foresight:
    def __init__(self, entries: Sequence[Entry], work: Worker) -> None:
        self._entries, self._work = entries, work
        self._draws = {entry.number for entry in entries if entry.node.role == "draw"}
        self._last_draw = max(
            (t for t, e in enumerate(entries) if e.number in self._draws), default=0
        )
        changes = ((e.number in self._draws) - len(e.finished & self._draws) for e in entries)
        self._widths = list(_greatest_to_come(list(accumulate(changes))))
        self._links = list(_greatest_to_come(_chain_lengths(entries)))
        self._pace, self._worth_rehearsing = Pace(self._links[0] if entries else 0), _REHEARSED_ROWS

    def before(self, turn: int, rows: int, holding: Mapping[int, Table]) -> None:
        """Look ahead from an entry that is about to read so many rows."""
        if rows >= self._worth_rehearsing and (turn < self._last_draw or self._links[turn] > 3):
            from bayeswork.engine.story.rehearsal import rehearse

            self._worth_rehearsing = rows * _REHEARSED_GROWTH
            rehearse(self._entries[turn:], holding, self._work)

    def after(self, turn: int, table: Table) -> None:
        """Look ahead from the table that an entry gave."""
        if self._widths[turn] >= _HOPELESS_WIDTH:
            held = len(self._draws.intersection(table.columns))
            if held >= _TELLING_WIDTH and len(table) >= 2**held:
                raise too_large(2**_HOPELESS_WIDTH)
        self._pace.reached(self._links[turn])


def _chain_lengths(entries: Sequence[Entry]) -> list[int]:
    """For each entry, the most that follow it one after another, each on a table of the last."""
    lengths: list[int] = []
    from_next_reader: dict[int, int] = {}
    for entry in reversed(entries):
        inputs = entry.node.term.inputs
        lengths.append(max([from_next_reader.get(node, 0) for node in (entry.number, *inputs)]))
        from_next_reader.update(dict.fromkeys(inputs, lengths[-1] + 1))
    return lengths[::-1]


def _greatest_to_come(numbers: list[int]) -> Iterator[int]:
    return reversed(list(accumulate(reversed(numbers), max)))
