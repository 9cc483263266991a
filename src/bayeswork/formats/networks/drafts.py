"""What every reader hands over, and the checks that make it a network."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice, product
from math import prod
from typing import NamedTuple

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


class Table(NamedTuple):
    """A variable's parents, and its rows as `Node.rows` has them."""

    child: str
    parents: tuple[str, ...]
    rows: tuple[str, ...]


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
        self._tables: dict[str, Table] = {}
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

    def domains(self, child: str, parents: Sequence[str]) -> list[tuple[str, ...]]:
        """The states of each parent, and last those of the child."""
        try:
            domains = [self.states[name] for name in (*parents, child)]
        except KeyError as error:
            (name,) = error.args
            guess = nearest(name, self.states)
            mend = f'did you mean "{guess}"?' if guess else "declare it, with its states"
            raise flaw(f'the table of "{child}" uses "{name}", which is unknown', mend) from None
        self._entries += prod(map(len, domains))
        if self._entries > limits.NETWORK_ENTRIES or len(parents) > limits.PARENTS:
            cause = f'the table of "{child}" makes the network too large'
            mend = f"keep to {limits.NETWORK_ENTRIES:,} entries and {limits.PARENTS} parents a node"
            raise BayesworkError("limit", cause, mend=mend)
        return domains

    def add_rows(self, child: str, parents: tuple[str, ...], rows: tuple[str, ...]) -> None:
        if child in self._tables:
            raise flaw(f'"{child}" has two tables', "keep one")
        if len(set(parents)) < len(parents):
            raise flaw(f'"{child}" has the parent "{_repeated(parents)}" twice')
        self._tables[child] = Table(child, parents, rows)

    def add_numerals(self, child: str, parents: Sequence[str], numerals: Sequence[str]) -> None:
        """Add a table in which the child changes fastest, and then the last parent."""
        domains = self.domains(child, parents)
        check_count(child, numerals, prod(map(len, domains)))
        rows = in_rows(numerals, len(domains[-1]))
        # The numerals have been told apart, so a comma inside one can only come before decimals.
        self.add_rows(child, tuple(parents), tuple([row.replace(",", ".") for row in rows]))

    def finish(self, *, weights: bool = False) -> Network:
        """The checked network. With `weights`, a row may have any positive sum."""
        if not self.states:
            raise flaw("there are no variables")
        if len(self._tables) < len(self.states):
            name = next(name for name in self.states if name not in self._tables)
            raise flaw(f'"{name}" has no table', "check that the file is complete")
        tables = _parents_first({name: self._tables[name] for name in self.states})
        by_width = defaultdict(list)
        for table in tables:
            by_width[len(self.states[table.child])].append(table)
        arrays: dict[str, NDArray[np.float64]] = {}
        for width, group in by_width.items():
            arrays.update(self._arrays(group, width, weights))
        nodes = (
            Node(child, self.states[child], parents, arrays[child], rows)
            for child, parents, rows in tables
        )
        return Network(tuple(nodes), self.name)

    def _arrays(
        self, tables: Sequence[Table], width: int, weights: bool
    ) -> dict[str, NDArray[np.float64]]:
        """Tables whose rows are equally long, parsed in one call, and equal ones only once."""
        starts: dict[tuple[str, ...], int] = {}
        count = 0
        for table in tables:
            if starts.setdefault(table.rows, count) == count:
                count += len(table.rows)
        rows = list(chain.from_iterable(starts))
        numbers = _parsed(rows, width)
        if numbers is None:
            self._refuse_any(tables, set(rows), weights)
            raise flaw(f'the numbers in the table of "{tables[0].child}" cannot be read')
        sums = numbers @ np.ones(width)
        doubtful = (abs(sums - 1) > _ALWAYS_ROUNDING).nonzero()[0].tolist()
        extreme = _WIDE_EXPONENT.search(" ".join(rows)) or max(map(len, rows)) > limits.ENTRY_DIGITS
        if doubtful or extreme:
            self._refuse_any(tables, set(rows) if extreme else {rows[i] for i in doubtful}, weights)
        numbers /= sums[:, None]
        numbers.flags.writeable = False
        arrays = {}
        for child, parents, own in tables:
            start, shape = starts[own], [len(self.states[parent]) for parent in parents]
            arrays[child] = numbers[start : start + len(own)].reshape(*shape, width)
        return arrays

    def _refuse_any(self, tables: Sequence[Table], doubtful: set[str], weights: bool) -> None:
        width = len(self.states[tables[0].child])
        faults = {row: fault for row in doubtful if (fault := _fault(row, width, weights))}
        for child, parents, rows in tables if faults else ():
            for index, row in enumerate(rows):
                if row in faults:
                    cases = product(*(self.states[parent] for parent in parents))
                    case = case_text(parents, next(islice(cases, index, None)))
                    mend = (
                        "a row gives each state a probability, with a decimal point, and sums to 1"
                    )
                    raise flaw(f'in the table of "{child}", the row{case} {faults[row]}', mend)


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


def _fault(row: str, width: int, weights: bool) -> str | None:
    numerals = row.split()
    for numeral in numerals:
        if not _NUMERAL.fullmatch(numeral):
            return f'has "{numeral:.40}", which is not a number'
        if len(numeral) > limits.ENTRY_DIGITS:
            return f"has a number of more than {limits.ENTRY_DIGITS:,} digits"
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


def _parents_first(tables: Mapping[str, Table]) -> list[Table]:
    """The order given, but with each variable's parents moved ahead of it."""
    placed: dict[str, Table] = {}
    for name, table in tables.items():
        if all(map(placed.__contains__, table.parents)):
            placed[name] = table
            continue
        path = {name: None}
        while path:
            table = tables[next(reversed(path))]
            for parent in table.parents:
                if parent in path:
                    names = list(path)
                    cycle = " → ".join([parent, *reversed(names[names.index(parent) :])])
                    raise flaw(f"the arrows form a cycle, {cycle}", "remove one of them")
                if parent not in placed:
                    path[parent] = None
                    break
            else:
                placed[path.popitem()[0]] = table
    return list(placed.values())
