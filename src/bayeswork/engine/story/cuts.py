"""How the values of a draw are listed in one sweep."""

from dataclasses import dataclass

from bayeswork.engine.story.chances import Chances
from bayeswork.engine.story.lumps import Lump, from_draw
from bayeswork.engine.story.plan import Entry
from bayeswork.engine.story.weights import Spread, State


@dataclass(frozen=True, slots=True)
class Cut:
    """An endless draw is listed up to about `at`, with a lump for the rest."""

    at: int
    # Lumps keep their means and variances, which only a moment needs.
    for_moment: bool = False
    # A draw that only the question reads is one lump, however few its values.
    lumps_all: bool = False
    # The listed values of endless draws are dropped, which shows what the cut leaves open.
    only_past: bool = False

    def spread(self, entry: Entry, chances: Chances) -> Spread:
        lump = self.lumps_all and entry.is_final and entry.breaks is None and chances.lump()
        if lump:
            spread = Spread({lump: 1})
        elif self.only_past and entry.breaks is None:
            spread = chances.past(self.at)
        else:
            spread = chances.spread(self.at, entry.breaks)
        if Lump not in map(type, spread.weights):
            return spread
        return spread.merged(lambda value: self._held(value, entry.number))

    def _held(self, value: State, draw: int) -> State:
        if self.for_moment or not isinstance(value, Lump):
            return from_draw(value, draw)
        return Lump(value.low, value.high)
