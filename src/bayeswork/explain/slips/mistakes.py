"""Slips as data: each has an id and a rank, and proposes ways in which it can be made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from bayeswork.explain.slips.attempts import Asked, Attempts

SHARES = "P odds"
EVENTS = f"{SHARES} n"
SPREADS = "Var SD"
ANY = f"{EVENTS} {SPREADS} E median quantile f utility loss value"

Maker: TypeAlias = Callable[[Asked], Attempts]


@dataclass(frozen=True, slots=True)
class Mistake:
    """The lower its `rank`, the likelier a learner is to make it.

    The number of one that is `in_rounding` depends on how many digits a claim was written to.
    """

    id: str
    rank: int
    measures: tuple[str, ...]
    attempts: Maker
    in_rounding: bool


class Mistakes(list[Mistake]):
    """The slips of one topic. Each is entered by decorating the function that makes it."""

    def slip(
        self, name: str, rank: int, *, of: str, in_rounding: bool = False
    ) -> Callable[[Maker], Maker]:
        """Enter a slip that can be made on the measures named in `of`, such as "P n"."""

        def enter(maker: Maker) -> Maker:
            self.append(Mistake(name, rank, tuple(of.split()), maker, in_rounding))
            return maker

        return enter
