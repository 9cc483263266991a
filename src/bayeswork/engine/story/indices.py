"""Which repeats of a variable exist, and which of them a random index may pick."""

import sys
from collections.abc import Callable
from typing import TypeVar

from bayeswork.engine.story.lumps import Lump, UndecidedError, apply, definite
from bayeswork.engine.story.weights import State
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError, Place
from bayeswork.model.expressions import Ref, position
from bayeswork.model.numbers import decimal_text
from bayeswork.model.problem import Repeat, Variable

_Run = TypeVar("_Run", range, list[int])


class Horizon:
    """Cuts every long run of repeats to its first few, which makes a scale model of a query."""

    def __init__(self, repeats: int = sys.maxsize) -> None:
        self.repeats = repeats
        # The lengths of the runs that were cut.
        self.lengths: list[int] = []

    def first_of(self, run: _Run) -> _Run:
        if len(run) > self.repeats:
            self.lengths.append(len(run))
        return run[: self.repeats]


def reachable(variable: Variable, ref: Ref, cut: int) -> tuple[range, Callable[[State], int]]:
    """The repeats that a random index may pick at this cut, and a check on such an index."""
    repeat = variable.repeat
    assert repeat is not None
    span = range(repeat.first, min(repeat.first + cut, last_of(repeat) + 1))

    def check(index: State) -> int:
        if apply(">=", (index, span.stop)) and repeat.last != span[-1]:
            raise UndecidedError
        if isinstance(index, Lump) and index.low >= span.stop:
            index = index.low
        return checked_index(variable, ref, position(definite(index), ref))

    return span, check


def last_of(repeat: Repeat) -> int:
    return limits.REPEATS if repeat.last is None else repeat.last


def checked_index(variable: Variable, ref: Ref, index: int) -> int:
    repeat = variable.repeat
    assert repeat is not None
    if repeat.first <= index <= last_of(repeat):
        return index
    raise no_repeat(repeat, ref, index)


def no_repeat(repeat: Repeat, ref: Ref, index: int) -> BayesworkError:
    if index < repeat.first:
        mend = f'the first is {ref.name}[{repeat.first}]; in a chain, give it its own "if" branch'
    else:
        mend = f"the last is {ref.name}[{last_of(repeat)}]"
    return BayesworkError("name", f"there is no {ref.name}[{decimal_text(index)}]", ref.place, mend)


def check_chain(length: int, place: Place | None) -> None:
    if length > limits.CHAIN_REPEATS:
        cause = f"this takes more than {limits.CHAIN_REPEATS:,} repeats one after another"
        raise BayesworkError("limit", cause, place, "use fewer, or repeats that are all alike")
