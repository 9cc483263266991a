"""What the rules need to know of a problem, whether it is a story or facts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bayeswork.answers.results import BayesTable, Combination, Distribution
from bayeswork.answers.solver import Solver
from bayeswork.explain.notation import Big, Math, Name
from bayeswork.explain.symbols import free_letter, to_math
from bayeswork.explain.terms import MOST_TERMS
from bayeswork.model.expressions import Evidence, Expr, Index, Measure

Events = tuple[Expr, ...]
_Item = TypeVar("_Item")


class OutOfReach(Exception):
    """A term is too large, or too strange, to be worked by hand."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A result already shown: its line of numbers, and its value as later lines spell it."""

    numbers: Expr
    spelt: Expr


class World(ABC):
    """The structure of a problem, and the results found in it so far."""

    independence_reason: str

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.problem = solver.problem
        self.found: dict[Hashable, Finding] = {}
        self.tables: dict[Hashable, BayesTable] = {}
        self.distributions: dict[tuple[Events, Evidence], Distribution] = {}

    @property
    def effort(self) -> int:
        """A count of the effort spent here, against which a search is budgeted."""
        return 0

    def distribution(self, subjects: Sequence[Expr], evidence: Evidence) -> Distribution:
        if (asked := (tuple(subjects), evidence)) not in self.distributions:
            self.distributions[asked] = self.solver.distribution(*asked)
        return self.distributions[asked]

    def is_found(self, term: Measure) -> bool:
        return self.key(self.reduced(term)) in self.found

    def is_tabled(self, subjects: Sequence[Expr], evidence: Evidence) -> bool:
        return table_key(subjects, evidence) in self.tables

    def cases(
        self, subjects: Sequence[Expr], evidence: Evidence, most: int = MOST_TERMS
    ) -> list[Combination]:
        """The values that the subjects can take, or none if they are too many to write out."""
        distribution = self.distribution(subjects, evidence)
        possible = [values for values, probability in distribution.outcomes if probability]
        return [] if distribution.tail or len(possible) > most else possible

    def summed(self, summand: Callable[[Expr], Expr]) -> Math:
        """A sum in symbols, over a letter that the problem does not use."""
        letter = free_letter(self.problem, "kjvu", "value")
        return Big("sum", Name(letter), to_math(summand(Index(letter)), self.problem))

    @abstractmethod
    def key(self, term: Measure) -> Hashable:
        """What is the same for two spellings of one term."""

    @abstractmethod
    def reduced(self, term: Measure) -> Measure:
        """The term without the part of its context that has no bearing on it."""

    def simplest(self, term: Measure) -> Measure:
        """The plainest spelling that has the same key."""
        return term

    @abstractmethod
    def decided(self, events: Events, given: Events) -> bool | None:
        """Whether the events all happen, where that follows from `given` by logic alone."""

    @abstractmethod
    def complement(self, term: Measure) -> Expr | None:
        """The opposite event, if its probability might be the easier to find."""

    @abstractmethod
    def independent_parts(self, term: Measure) -> list[Events]:
        """The term's events, in groups that are independent in its context."""

    def under(self, events: Events, case: Expr) -> Events:
        """The events as they are best written once a case is given."""
        return events

    def likeness(self, events: Events, given: Events) -> Hashable:
        """What is the same for independent trials that have one probability."""
        return events

    @abstractmethod
    def chains(self, term: Measure) -> Iterable[Events]:
        """Orders in which the term's events might be taken, one after another."""

    @abstractmethod
    def partitions(self, term: Measure) -> Iterator[Events]:
        """Sets of cases, of which exactly one holds in the term's context."""

    @abstractmethod
    def effects(self, term: Measure) -> Events:
        """The events in the context whose probabilities the problem gives in terms of this one."""

    @abstractmethod
    def conditions(self, term: Measure) -> Iterator[Events]:
        """Parts of the context that might be divided out."""


def table_key(subjects: Sequence[Expr], evidence: Evidence) -> Hashable:
    """That under which a posterior's Bayes table is remembered once it has been shown."""
    return tuple(subjects), evidence.observed, frozenset(evidence.given)


def grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> list[tuple[_Item, ...]]:
    """The items that share a key, in the order of their first appearance.

    >>> grouped([1, 2, 3], lambda n: n % 2)
    [(1, 3), (2,)]
    """
    groups: dict[Hashable, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(map(tuple, groups.values()))


def linked(items: Iterable[frozenset[Hashable]]) -> dict[Hashable, int]:
    """A group number for each member, shared by all that a run of overlapping items joins.

    >>> groups = linked(map(frozenset, ["ab", "cd", "be"]))
    >>> groups["a"] == groups["e"], groups["a"] == groups["c"]
    (True, False)
    """
    group_of: dict[Hashable, int] = {}
    members: dict[int, set[Hashable]] = {}
    for number, item in enumerate(items):
        touched = sorted({group_of[one] for one in item if one in group_of})
        home = touched[0] if touched else number
        joining = set(item).union(*(members.pop(group) for group in touched[1:]))
        members.setdefault(home, set()).update(joining)
        group_of.update(dict.fromkeys(joining, home))
    return group_of
