"""The arithmetic that may be done, counted in steps so that a refusal is repeatable.

A step is about one row of a table. Work pays the innermost `with Budget(...)` that it runs in.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from fractions import Fraction
from itertools import pairwise
from typing import NoReturn, Self, TypeVar

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Real

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# To work out a formula on short whole numbers, in one case of its inputs.
CASE_STEPS = 4

_USE_FEWER = "use fewer repeats or values, or ask about fewer variables at once"
# A refusal after so many steps would come late, so the work may then overrun its limit so far.
_UNDER_WAY, _OVERRUN = 2_200_000, 3
_LEAST_SHARE = 300_000
# A trial takes some items, until they have cost enough to tell the price of the rest.
_FEW_ITEMS, _FEWEST_TRIED, _MOST_TRIED, _TELLING_STEPS = 16, 3, 20_000, 50_000
_GOLDEN = (5**0.5 - 1) / 2
# A pace is measured over a quarter of the links so far, or sooner over two that are this costly.
_STRETCH_LINKS, _COSTLY_STRETCH = 4, 100_000
# Growth is expected to go on for at most so many times as long as it has.
_LASTING_GROWTH = 8

_innermost: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class _RefusedError(Exception):
    """Carries a refusal to its budget, past the code that takes an error for a fault in a case."""


class Budget:
    """So many `rows`, or if that comes to light only late, so many at `most`."""

    def __init__(self, rows: int, mend: str = _USE_FEWER, most: int | None = None) -> None:
        self.spent, self._rows, self._mend, self._most = 0, rows, mend, most or rows

    @classmethod
    def of_query(cls) -> Self:
        return cls(limits.QUERY_STEPS, most=_OVERRUN * limits.QUERY_STEPS)

    @classmethod
    def of_question(cls) -> Self:
        return cls(limits.QUESTION_STEPS, most=_OVERRUN * limits.QUESTION_STEPS)

    @property
    def left(self) -> int:
        is_early = self.spent < _UNDER_WAY
        return (min(self._rows, self._most) if is_early else self._most) - self.spent

    def spend(self, rows: int) -> None:
        """Pay before the work is done."""
        if rows > self.left:
            raise self.refusal()
        self.spent += rows

    def refusal(self) -> BayesworkError:
        cause = f"this needs more than {self._rows:,} steps of arithmetic"
        return BayesworkError("limit", cause, mend=self._mend)

    def __enter__(self) -> Self:
        self._outer, self._spent_before = _innermost.get(), self.spent
        if outer := self._outer:
            self._most = min(self._most, self.spent + outer._most - outer.spent)
        _innermost.set(self)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        _innermost.set(self._outer)
        if self._outer:
            self._outer.spent += self.spent - self._spent_before
        if isinstance(error, _RefusedError):
            raise error.args[0] from None


def refuse(error: BayesworkError) -> NoReturn:
    """End all the work of the innermost budget with this error."""
    raise _RefusedError(error) if _innermost.get() else error


def spend(rows: int) -> None:
    if budget := _innermost.get():
        if rows > budget.left:
            refuse(budget.refusal())
        budget.spent += rows


def foresee(rows: int) -> None:
    """Refuse now what could not be paid for later."""
    if (budget := _innermost.get()) and rows > budget.left:
        refuse(budget.refusal())


def spent() -> int:
    return budget.spent if (budget := _innermost.get()) else 0


def price_of(number: object) -> int:
    """The steps that arithmetic on such a number takes, beyond those of a short whole one.

    >>> [price_of(number) for number in (7, Fraction(1, 7), 7**50_000)]
    [0, 2, 1960]
    """
    if isinstance(number, int):
        return (number.bit_length() // 1_000) ** 2 // 10
    if isinstance(number, Real):
        return 4
    return 2 + price_of(number.denominator) if isinstance(number, Fraction) else 0


def priced(
    work: Callable[[_Item], _Result], items: Sequence[_Item], each: int = 0
) -> list[_Result]:
    """The work on each item, refused as soon as a scattered few show that all cost too much.

    An item costs `each`, and whatever its work spends.
    """
    if len(items) < _FEW_ITEMS:
        spend(each * len(items))
        return list(map(work, items))
    foresee(each * len(items))
    # The first may pay for something that the others reuse.
    tried, start = {0: work(items[0])}, spent()
    for turn in range(1, min(len(items) // 4, _MOST_TRIED)):
        if (at := int(turn * _GOLDEN % 1 * len(items))) not in tried:
            tried[at] = work(items[at])
        cost = spent() - start
        if cost > _TELLING_STEPS * (1 if turn >= _FEWEST_TRIED else _FEWEST_TRIED):
            foresee(each * len(items) + cost * (len(items) - len(tried)) // turn)
            break
    spend(each * len(items))
    return [tried[at] if at in tried else work(item) for at, item in enumerate(items)]


def as_one_question(query: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """A query for each item, none of which may take much more than its share of the steps."""
    share = max(_OVERRUN * limits.QUESTION_STEPS // max(len(items), 1), _LEAST_SHARE)

    def within_share(item: _Item) -> _Result:
        with Budget(limits.QUESTION_STEPS, most=share):
            return query(item)

    with Budget.of_question():
        return priced(within_share, items)


class Pace:
    """The cost of a job of many links, from that of the last few stretches of it."""

    def __init__(self, links: int) -> None:
        self._first = self._links = links
        self._start = self._spent = spent()
        # For each stretch, the links left at its middle and its steps a link.
        self._stretches: list[tuple[float, float]] = []

    def reached(self, links: int) -> None:
        """Note that so many links are left."""
        if (length := self._links - links) < 2:
            return
        done, steps = self._first - links, spent() - self._spent
        if length < max(_STRETCH_LINKS, done // 4) and steps < _COSTLY_STRETCH:
            return
        self._stretches = [*self._stretches[-2:], (links + length / 2, steps / length)]
        self._links, self._spent = links, spent()
        if len(self._stretches) < 3 or self._spent - self._start < 2 * _COSTLY_STRETCH:
            return
        # One slow stretch may be something that came before the job, and growth may level off.
        growth = min((b - a) / (then - now) for (then, a), (now, b) in pairwise(self._stretches))
        pace = (max if growth > 0 else min)(pace for _, pace in self._stretches[1:])
        rise = max(growth, 0) * min(links, _LASTING_GROWTH * done)
        foresee(int((pace + rise / 4) * links))
