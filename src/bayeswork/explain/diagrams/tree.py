"""A probability tree, folded to what its question needs where the whole would be unreadable."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayeswork.answers.results import Combination
from bayeswork.explain.diagrams.data import Diagram, Fork, Tree, paths
from bayeswork.explain.diagrams.focus import Focus, Topic, focus_on
from bayeswork.explain.diagrams.folding import Outcome, outcomes_within
from bayeswork.explain.diagrams.reader import OPEN, Chance, Reader, titled, wording
from bayeswork.explain.diagrams.urns import urn_size
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Expr, conjunction, conjuncts, event_of
from bayeswork.model.numbers import simplest
from bayeswork.model.wording import listed

_MOST_LEAVES = 48
_FOLDED_LEAVES = 32
_MOST_STAGES = 8
# A fork of many branches is folded to this many, or more where it is the last.
_FEW_BRANCHES = 6

_WHY_ONE = (
    "The paths sum to 1 because they are exclusive (any two part at some fork) and exhaustive"
    " (each fork has a branch for every possibility)."
)
_CUT_SHORT = "Folded to fit: a path that ends in “…” stands for all the paths that go on from it."


def tree(reader: Reader, topic: Topic, stages: tuple[Expr, ...]) -> Diagram:
    focus = focus_on(reader, topic, stages)
    grower = _Grower(focus, stages)
    branches = grower.branches((), 1, None if grower.fits_in(_MOST_LEAVES) else _FOLDED_LEAVES)
    found = list(paths(branches))
    names = tuple(wording(stage) for stage in stages[: max(map(len, found))])
    named = listed(names) if len(names) <= 4 else f"{names[0]}, {names[1]}, … {names[-1]}"
    notes = {
        _WHY_ONE: True,
        _CUT_SHORT: any(path[-1].folded for path in found),
        OPEN: any(fork.chance.value is None for path in found for fork in path),
    }
    return Diagram(
        titled(f"Tree of {named}", focus.background),
        Tree(names, branches, reader.numerals.quantity(1)),
        focus.key({path[-1].role for path in found}),
        focus.conclusion(),
        tuple(note for note, applies in notes.items() if applies),
    )


def fits_in(leaves: int, reader: Reader, topic: Topic, stages: tuple[Expr, ...]) -> bool:
    return _Grower(focus_on(reader, topic, stages), stages).fits_in(leaves)


@dataclass(frozen=True, slots=True)
class _Grower:
    focus: Focus
    stages: tuple[Expr, ...]

    def fits_in(self, leaves: int) -> bool:
        """Whether the whole tree has at most so many leaves, and few enough stages."""
        level: list[Combination] = [()]
        for _ in self.stages[:_MOST_STAGES]:
            longer: list[Combination] = []
            for path in level:
                outcomes = self._outcomes(path, leaves)
                longer += ((*path, *outcome.values) for outcome in outcomes)
                if len(longer) > leaves or not outcomes[-1].values:
                    return False
            level = longer
        return len(self.stages) <= _MOST_STAGES

    def branches(self, path: Combination, reach: Chance, room: int | None) -> tuple[Fork, ...]:
        """What follows a path of probability `reach`: whole, or else in at most `room` leaves."""
        if room is None:
            return tuple(
                self._fork(path, reach, one, None) for one in self._outcomes(path, _MOST_LEAVES)
            )
        is_last = len(path) + 1 == len(self.stages)
        most = room if is_last else min(room, _FEW_BRANCHES)
        outcomes = self._outcomes(path, most, self.focus.interests)
        growing = [one for one in outcomes if one.values and self._is_needed(path, one)]
        spare, forks = room - len(outcomes), []
        for one in outcomes:
            extra = spare // (len(growing) - growing.index(one)) if one in growing else 0
            forks.append(self._fork(path, reach, one, 1 + extra))
            spare -= len(list(paths((forks[-1],)))) - 1
        return tuple(forks)

    def _fork(self, before: Combination, reach: Chance, outcome: Outcome, room: int | None) -> Fork:
        reader, background = self.focus.reader, self.focus.background
        path, so_far = (*before, *outcome.values), self._event(before)
        known = dict(zip(self.stages, before, strict=False))
        out_of = urn_size(reader.solver.problem, self.stages[len(before)], known)
        if self.focus.counted:
            out_of = reader.amount(so_far, background, counted=True).value
        event = conjunction(so_far, outcome.event)
        chance = reader.numerals.quantity(outcome.chance, out_of)
        if isinstance(reach, Bounds) or isinstance(outcome.chance, Bounds):
            joint = reader.solver.probability(event, background)
        else:
            joint = simplest(reach * outcome.chance)
        fork = Fork(outcome.label, chance, reader.numerals.quantity(joint), self.focus.role(event))
        if len(path) == len(self.stages):
            return fork
        if room is None or (room > 1 and len(path) < _MOST_STAGES):
            return fork._replace(branches=self.branches(path, joint, room))
        return fork._replace(folded=True)

    def _is_needed(self, before: Combination, outcome: Outcome) -> bool:
        """Whether what follows bears on the question; with no question, everything does."""
        event = conjunction(self._event(before), outcome.event)
        return not self.focus.interests or self.focus.role(event) == "mixed"

    def _event(self, path: Combination) -> Expr:
        return event_of(self.stages[: len(path)], path)

    def _outcomes(self, path: Combination, room: int, wanted: Sequence[Expr] = ()) -> list[Outcome]:
        evidence = self.focus.background.and_given(*conjuncts(self._event(path)))
        return outcomes_within(room, self.focus.reader, (self.stages[len(path)],), evidence, wanted)
