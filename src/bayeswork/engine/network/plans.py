"""A contraction as a value: its steps and its cost follow from the shapes of the tables alone."""

from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import prod
from typing import NamedTuple

from bayeswork.engine.network.orders import HOPELESS, Sizes, best_order
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError

# Up to this many entries, one call on many tables is quicker than several calls on two.
SMALL = 1_500
_MOST_OPERANDS = 24
_PARTNERS_TRIED = 6


class Step(NamedTuple):
    """Multiply the tables in some slots, and sum over every axis that is not in `output`.

    `axes` are those of the product, and `size` its entries. The result fills the next slot.
    """

    slots: Sequence[int]
    scopes: Sequence[str]
    axes: str
    output: str
    size: int


@dataclass(frozen=True)
class Plan:
    """The given tables fill the first slots. The slots of `results` hold what was asked for."""

    scopes: Sequence[str]
    steps: Sequence[Step]
    results: Sequence[int]
    sizes: Sizes

    @property
    def work(self) -> int:
        return sum([step.size for step in self.steps])

    @property
    def last_uses(self) -> dict[int, Step]:
        """The step after which each slot can be emptied."""
        uses = {slot: step for step in self.steps for slot in step.slots}
        for slot in self.results:
            uses.pop(slot, None)
        return uses

    @property
    def memory(self) -> int:
        """The most entries held at once, with room for a step's product or copies of its tables."""
        last_uses = self.last_uses
        entries = [size_of(scope, self.sizes) for scope in self.slot_scopes]
        held = most = sum(entries[: len(self.scopes)])
        for slot, step in enumerate(self.steps, len(self.scopes)):
            held += entries[slot]
            most = max(most, held + max(step.size, sum(entries[used] for used in step.slots)))
            held -= sum(entries[used] for used in step.slots if last_uses.get(used) is step)
        return most

    @cached_property
    def roundings(self) -> int:
        """How many roundings can lie behind one entry of a result.

        A given entry has been read, and divided by the sum of a row that is no longer than an axis.
        """
        given = len(self.scopes) * (max(self.sizes.values()) + 2)
        return given + sum(
            len(step.slots) + step.size // size_of(step.output, self.sizes) for step in self.steps
        )

    @property
    def slot_scopes(self) -> list[str]:
        return [*self.scopes, *(step.output for step in self.steps)]

    def resized(self, axis: str, size: int) -> "Plan":
        sizes = {**self.sizes, axis: size}
        steps = [step._replace(size=size_of(step.axes, sizes)) for step in self.steps]
        return Plan(self.scopes, steps, self.results, sizes)


def size_of(axes: Iterable[str], sizes: Sizes) -> int:
    return prod(map(sizes.__getitem__, axes))


def too_much(work: int, most: int = limits.NETWORK_WORK) -> BayesworkError:
    cause = (
        f"this needs at least {Decimal(work):.2g} multiplications, "
        f"and the limit is {Decimal(most):.2g}"
    )
    mend = "observe variables that many others depend on, or leave some findings out"
    return BayesworkError("limit", cause, mend=mend)


def plan_sum(
    scopes: Sequence[str], sizes: Sizes, kept: str = "", *, order: str = "", in_pairs: bool = False
) -> Plan:
    """The plan that multiplies some tables and sums over every axis but those kept.

    >>> plan = plan_sum(["a", "ab", "bc"], dict(a=2, b=3, c=4), kept="c")
    >>> [(*step.scopes, step.output) for step in plan.steps], plan.work
    ([('a', 'ab', 'b'), ('bc', 'b', 'c')], 18)
    """
    if not order:
        order, work = best_order(scopes, sizes, kept)
        if work > HOPELESS:
            raise too_much(work)
    builder = _Builder(scopes, sizes, small=0 if in_pairs else SMALL)
    last = len(order)
    rank = dict(zip(order, range(last), strict=True)) | dict.fromkeys(kept, last)
    buckets: list[list[int]] = [[] for _ in range(last + 1)]
    for slot, scope in enumerate(scopes):
        buckets[min(map(rank.__getitem__, scope)) if scope else last].append(slot)
    for axis, bucket in zip(order, buckets, strict=False):
        if bucket:
            slot = builder.sum_out(bucket, axis)
            scope = builder.scopes[slot]
            buckets[min(map(rank.__getitem__, scope)) if scope else last].append(slot)
    result = builder.sum_out(buckets[last], "")
    builder.reshape(result, kept)
    return Plan(scopes, builder.steps, [result], sizes)


def plan_beliefs(plan: Plan, wanted: Iterable[tuple[int, str]]) -> Plan:
    """A sum's plan with a backward pass added, to split the total over axes of some of its slots.

    The pass finds the derivative of the total by each slot. A table times that derivative is the
    total, split over the table's axes. The results are one for each (slot, axes) wanted.
    """
    builder = _Builder(plan.slot_scopes, plan.sizes, small=0)
    users = {slot: step for step in plan.steps for slot in step.slots}
    made_by = {id(step): slot for slot, step in enumerate(plan.steps, len(plan.scopes))}
    # A derivative is the product of the slots listed, so that 1 needs no slot.
    derivatives: dict[int, list[int]] = {plan.results[0]: []}
    results = []
    for goal, axes in wanted:
        path = [goal]
        while path[-1] not in derivatives:
            path.append(made_by[id(users[path[-1]])])
        for slot in reversed(path[:-1]):
            step = users[slot]
            rest = derivatives[made_by[id(step)]] + [other for other in step.slots if other != slot]
            derivatives[slot] = [builder.onto(rest, builder.scopes[slot])] if rest else []
        results.append(builder.onto([goal, *derivatives[goal]], axes))
    return Plan(plan.scopes, [*plan.steps, *builder.steps], results, plan.sizes)


class _Builder:
    def __init__(self, scopes: Sequence[str], sizes: Sizes, small: int) -> None:
        self.scopes = list(scopes)
        self.steps: list[Step] = []
        self._given = len(scopes)
        self._size = sizes.__getitem__
        self._small = small

    def sum_out(self, slots: list[int], axis: str) -> int:
        """The slot of the product of these, summed over an axis."""
        if len(slots) == 1 and slots[0] >= self._given:
            self.reshape(slots[0], self.scopes[slots[0]].replace(axis, ""))
            return slots[0]
        scopes = [self.scopes[slot] for slot in slots]
        axes = "".join(dict.fromkeys("".join(scopes)))
        size = prod(map(self._size, axes))
        if len(slots) > 2 and (size > self._small or len(slots) > _MOST_OPERANDS):
            return self.sum_out(self._down_to_two(slots), axis)
        return self._add(Step(slots, scopes, axes, axes.replace(axis, ""), size))

    def onto(self, slots: list[int], wanted: str) -> int:
        """The slot of the product of these, over those of the wanted axes that it has."""
        scopes = [self.scopes[slot] for slot in slots]
        axes = "".join(dict.fromkeys("".join(scopes)))
        output = "".join([axis for axis in wanted if axis in axes])
        if scopes == [output]:
            return slots[0]
        return self._add(Step(slots, scopes, axes, output, prod(map(self._size, axes))))

    def reshape(self, slot: int, output: str) -> None:
        """Change what an earlier step keeps."""
        slots, scopes, axes, _, size = self.steps[slot - self._given]
        self.steps[slot - self._given] = Step(slots, scopes, axes, output, size)
        self.scopes[slot] = output

    def _add(self, step: Step) -> int:
        self.steps.append(step)
        self.scopes.append(step.output)
        return len(self.scopes) - 1

    def _down_to_two(self, slots: list[int]) -> list[int]:
        """Multiply the smallest table into whichever makes the smallest product, and so on."""
        size, scopes = self._size, self.scopes
        waiting = sorted([(prod(map(size, scopes[slot])), slot) for slot in slots])
        while len(waiting) > 2:
            _, first = waiting.pop(0)
            grown, entry = min(
                [
                    (prod(map(size, {*scopes[first], *scopes[entry[1]]})), entry)
                    for entry in waiting[:_PARTNERS_TRIED]
                ]
            )
            waiting.remove(entry)
            insort(waiting, (grown, self.sum_out([entry[1], first], "")))
        return [slot for _, slot in waiting]
