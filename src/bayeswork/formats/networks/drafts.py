"""What every reader hands over, and the checks that make it a network."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, count, filterfalse, islice, product
from math import prod
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError, nearest
from bayeswork.model.network import Network, Node

# How far a row may miss 1: always, and at most however few its digits.
_ALWAYS_ROUNDING = 0.005
_NEVER_ROUNDING = 0.05
_NUMERAL = re.compile(r"[-+]?([0-9]++\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WIDE_EXPONENT = re.compile(r"-0*[1-9][0-9][0-9]")

_Source = TypeVar("_Source", bound=Hashable)
# The states of each parent, and last those of the child.
Domains: TypeAlias = tuple[tuple[str, ...], ...]


@dataclass(slots=True, eq=False)
class _Table:
    """Rows as `Node.rows` has them, and the first of the variables that share them."""

    child: str
    parents: tuple[str, ...]
    shape: tuple[int, ...]
    size: int
    rows: tuple[str, ...] = ()


def flaw(cause: str, mend: str = "correct it, or save the network again") -> BayesworkError:
    return BayesworkError("file", cause, mend=mend)


def not_plain(what: str) -> BayesworkError:
    mend = "only networks of discrete chance nodes with full tables can be read"
    return BayesworkError("unsupported", what, mend=mend)


def case_text(parents: Sequence[str], case: Iterable[str]) -> str:
    """Which row is meant, to follow "the row" in a message."""
    pairs = ", ".join(f"{parent} = {state}" for parent, state in zip(parents, case, strict=True))
    return f" for {pairs}" if pairs else ""


class Draft:
    """A network being read: first its variables, then their tables."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.states: dict[str, tuple[str, ...]] = {}
        self._parents: dict[str, tuple[str, ...]] = {}
        self._tables: dict[str, _Table] = {}
        # Large files repeat themselves, so each different table is read only once.
        self._distinct: dict[tuple[Hashable, Domains], _Table] = {}
        self._entries = 0

    def declare(self, name: str, states: tuple[str, ...]) -> None:
        if not name:
            raise flaw("a variable has no name")
        if name in self.states:
            raise flaw(f'"{name}" is declared twice', "give each variable its own name")
        if not states:
            raise flaw(f'"{name}" has no states')
        if len(set(states)) < len(states):
            raise flaw(f'"{name}" has the state "{_repeated(states)}" twice')
        self.states[name] = states

    def add_table(
        self,
        child: str,
        parents: tuple[str, ...],
        source: _Source,
        rows_in: Callable[[_Source, str, tuple[str, ...], Domains], tuple[str, ...]],
    ) -> None:
        """Add the rows that a format finds in `source`, once it is known that they will fit."""
        try:
            domains = tuple(map(self.states.__getitem__, (*parents, child)))
        except KeyError as error:
            raise self._unknown(child, *error.args) from None
        if child in self._tables:
            raise flaw(f'"{child}" has two tables', "keep one")
        if len(set(parents)) < len(parents):
            raise flaw(f'"{child}" has the parent "{_repeated(parents)}" twice')
        if (table := self._distinct.get((source, domains))) is None:
            shape = tuple(map(len, domains))
            table = self._distinct[source, domains] = _Table(child, parents, shape, prod(shape))
        self._entries += table.size
        if self._entries > limits.NETWORK_ENTRIES or len(parents) > limits.PARENTS:
            cause = f'the table of "{child}" makes the network too large'
            mend = f"keep to {limits.NETWORK_ENTRIES:,} entries and {limits.PARENTS} parents a node"
            raise BayesworkError("limit", cause, mend=mend)
        if not table.rows:
            table.rows = rows_in(source, child, parents, domains)
        self._parents[child], self._tables[child] = parents, table

    def add_numerals(self, child: str, parents: Sequence[str], numerals: Sequence[str]) -> None:
        """Add a table in which the child changes fastest, and then the last parent."""
        self.add_table(child, tuple(parents), tuple(numerals), _listed_rows)

    def _unknown(self, child: str, name: str) -> BayesworkError:
        guess = nearest(name, self.states)
        mend = f'did you mean "{guess}"?' if guess else "declare it, with its states"
        return flaw(f'the table of "{child}" uses "{name}", which is unknown', mend)

    def finish(self, *, weights: bool = False) -> Network:
        """The checked network. With `weights`, a row may have any positive sum."""
        states, parents, tables = self.states, self._parents, self._tables
        if not states:
            raise flaw("there are no variables")
        if len(tables) < len(states):
            name = next(name for name in states if name not in tables)
            raise flaw(f'"{name}" has no table', "check that the file is complete")
        order = _parents_first(states, parents)
        by_width = defaultdict(list)
        for table in self._distinct.values():
            by_width[table.shape[-1]].append(table)
        arrays = {}
        for group in by_width.values():
            numbers, end = self._numbers(group, weights), 0
            for table in group:
                start, end = end, end + len(table.rows)
                arrays[table] = numbers[start:end].reshape(table.shape)
        nodes = [
            Node(name, states[name], parents[name], arrays[tables[name]], tables[name].rows)
            for name in order
        ]
        return Network(tuple(nodes), self.name)

    def _numbers(self, tables: Sequence[_Table], weights: bool) -> NDArray[np.float64]:
        """The probabilities of tables whose rows are equally long. Equal rows are parsed once."""
        places = defaultdict[str, int](count().__next__)
        every_row = chain.from_iterable([table.rows for table in tables])
        picks = np.fromiter(map(places.__getitem__, every_row), np.intp)
        rows = list(places)
        numbers = _parsed(rows, tables[0].shape[-1])
        if numbers is None or _may_be_extreme(rows):
            self._refuse_any(tables, rows, weights)
        if numbers is None:
            raise flaw(f'the numbers in the table of "{tables[0].child}" cannot be read')
        sums = np.add.reduce(numbers, 1, keepdims=True)
        if doubtful := (abs(sums - 1) > _ALWAYS_ROUNDING).nonzero()[0].tolist():
            self._refuse_any(tables, [rows[at] for at in doubtful], weights)
        shares: NDArray[np.float64] = (numbers / sums).take(picks, 0)
        shares.flags.writeable = False
        return shares

    def _refuse_any(self, tables: Sequence[_Table], doubtful: list[str], weights: bool) -> None:
        width = tables[0].shape[-1]
        faults = {row: fault for row in doubtful if (fault := _fault(row, width, weights))}
        for table in tables if faults else ():
            for index, row in enumerate(table.rows):
                if row in faults:
                    cases = product(*(self.states[parent] for parent in table.parents))
                    case = case_text(table.parents, next(islice(cases, index, None)))
                    cause = f'in the table of "{table.child}", the row{case} {faults[row]}'
                    mend = (
                        "a row gives each state a probability, with a decimal point, and sums to 1"
                    )
                    raise flaw(cause, mend)


def _listed_rows(
    numerals: Sequence[str], child: str, parents: Sequence[str], domains: Domains
) -> tuple[str, ...]:
    check_count(child, numerals, prod(map(len, domains)))
    # The numerals have been told apart, so a comma inside one can only come before decimals.
    return tuple([row.replace(",", ".") for row in in_rows(numerals, len(domains[-1]))])


def check_count(child: str, items: Sequence[str], needed: int, what: str = "numbers") -> None:
    if len(items) != needed:
        cause = f'the table of "{child}" has {len(items):,} {what} and needs {needed:,}'
        raise flaw(cause, "check its states and its parents, and that decimals have points")


def in_rows(numerals: Sequence[str], width: int) -> tuple[str, ...]:
    return tuple(map(" ".join, zip(*[iter(numerals)] * width, strict=True)))


def check_row(child: str, row: str, width: int) -> None:
    """Refuse a row of parameters that is not a distribution."""
    if fault := _fault(row, width, weights=False):
        raise flaw(f'among the parameters of "{child}", the row "{row}" {fault}')


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common(1)[0][0]


def _parsed(rows: list[str], width: int) -> NDArray[np.float64] | None:
    if not rows[0].strip():
        return None
    try:
        numbers = np.loadtxt(rows, ndmin=2, comments=None)
    except ValueError:
        return None
    sound = numbers.shape == (len(rows), width) and numbers.min() >= 0 and numbers.max() < 1e100
    return numbers if sound else None


def _may_be_extreme(rows: Sequence[str]) -> bool:
    """Whether a number might be too small or too long, which parsing it would not show."""
    text = " ".join(rows)
    is_long = len(text) > limits.WRITTEN_DIGITS and max(map(len, rows)) > limits.WRITTEN_DIGITS
    return is_long or ("-" in text and _WIDE_EXPONENT.search(text) is not None)


def _fault(row: str, width: int, weights: bool) -> str | None:
    numerals = row.split()
    for numeral in numerals:
        if not _NUMERAL.fullmatch(numeral):
            return f'has "{numeral:.40}", which is not a number'
        if len(numeral) > limits.WRITTEN_DIGITS:
            return f"has a number of more than {limits.WRITTEN_DIGITS:,} digits"
        if len(numeral.lower().partition("e")[2].lstrip("+-0")) > 3 or (
            Decimal(numeral) and not 0 < abs(float(numeral)) < 1e100
        ):
            return f"has {numeral:.40}, which is beyond the range of a table"
        if float(numeral) < 0:
            return f"has the negative number {numeral}"
    if len(numerals) != width:
        return f"has {len(numerals)} numbers for {width} states"
    total = sum(map(float, numerals))
    if not total:
        return "is all zeros"
    return None if weights or is_rounded(numerals) else f"sums to {total:.6g}"


def is_rounded(numerals: Sequence[str]) -> bool:
    """Whether rounding explains how far these are from summing to 1.

    >>> is_rounded(["0.17"] * 6), is_rounded(["0.99", "0.001"]), is_rounded(["0.5", "0.4"])
    (True, False, False)
    """
    places = max(2, *(len(numeral.partition(".")[2]) for numeral in numerals))
    slack = min(len(numerals) * 0.5 * 10.0**-places, _NEVER_ROUNDING)
    return abs(sum(map(float, numerals)) - 1) <= max(slack, _ALWAYS_ROUNDING) + 1e-12


def _parents_first(names: Iterable[str], parents: Mapping[str, Sequence[str]]) -> Iterable[str]:
    """The order given, but with each variable's parents moved ahead of it."""
    placed: dict[str, None] = {}
    is_placed = placed.__contains__
    for name in names:
        if all(map(is_placed, parents[name])):
            placed[name] = None
            continue
        path = {name: None}
        while path:
            parent = next(filterfalse(is_placed, parents[next(reversed(path))]), None)
            if parent is None:
                placed[path.popitem()[0]] = None
            elif parent in path:
                circle = list(path)[list(path).index(parent) :]
                cycle = " → ".join([parent, *reversed(circle)])
                raise flaw(f"the arrows form a cycle, {cycle}", "remove one of them")
            else:
                path[parent] = None
    return placed
