"""Rules as data: each has a cost, and proposes ways to write a term in other terms."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeAlias, TypeVar

from bayeswork.explain.notation import Math
from bayeswork.explain.steps import Work
from bayeswork.model.expressions import Expr, Measure
from bayeswork.model.numbers import Number

BAYES, SUMMARY = "bayes", "summary"
# About what a line of working costs.
LINE = 10
# A sentence whose expressions are yet to be typeset.
Remark: TypeAlias = tuple["str | Expr", ...]
Costs: TypeAlias = dict[Hashable, int]
Subject = TypeVar("Subject")
Proposer: TypeAlias = Callable[[Measure, Subject], Iterable["Way"]]


@dataclass(frozen=True, slots=True)
class Way:
    """One use of a rule: the term equals `formula`, whose own terms are the premises.

    `name` and `title` replace the rule's. `pattern` is the textbook's formula, shown in place of
    this one. `roles` names premises, such as "the prior". `aside` is said, once, by a step into
    which this one's numbers are put. `preface` is work to be shown first.
    """

    formula: Expr
    remark: Remark = ()
    title: str = ""
    surcharge: int = 0
    pattern: Math | None = None
    roles: tuple[tuple[str, Measure], ...] = ()
    aside: str = ""
    name: str = ""
    preface: Work = ()


@dataclass(frozen=True, slots=True)
class Rule:
    """A `quiet` rule needs no line of its own.

    Once a `final` rule has proposed a way, no dearer rule is tried. A `shortcut` only ever makes a
    proof shorter, so a search that would be content with any proof does without it.
    """

    name: str
    title: str
    cost: int
    propose: Callable[[Measure], Iterable[Way]] = lambda term: ()
    quiet: bool = False
    final: bool = False
    shortcut: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Proof:
    """A way to a term's value, with a proof of each premise.

    `costs` holds the cost of every line in it, so that one used twice is paid for once.
    """

    term: Measure
    rule: Rule
    way: Way
    premises: Mapping[Measure, "Proof"]
    value: Number
    costs: Costs

    @property
    def read_off(self) -> "Proof | None":
        """The quiet proof that this one is, or only restates."""
        if isinstance(self.way.formula, Measure):
            return self.premises[self.way.formula].read_off
        return self if self.rule.quiet else None

    @property
    def title(self) -> str:
        return self.way.title or self.rule.title

    @property
    def cost(self) -> int:
        return sum(self.costs.values())


class Rulebook(Generic[Subject]):
    """Rules that hold in one kind of world. Each is entered by decorating its proposer."""

    def __init__(self) -> None:
        self._entries: list[Callable[[Subject], Rule]] = []

    def rule(
        self,
        name: str,
        title: str,
        cost: int,
        *,
        of: str = "P",
        quiet: bool = False,
        final: bool = False,
        shortcut: bool = False,
    ) -> Callable[[Proposer[Subject]], Proposer[Subject]]:
        """Enter a rule for terms of the measures named in `of`, such as "P n"."""
        measures = of.split()

        def enter(proposer: Proposer[Subject]) -> Proposer[Subject]:
            def propose(world: Subject, term: Measure) -> Iterable[Way]:
                return proposer(term, world) if term.name in measures else ()

            self._entries.append(
                lambda world: Rule(
                    name, title, cost, partial(propose, world), quiet, final, shortcut
                )
            )
            return proposer

        return enter

    def applied_to(self, world: Subject) -> list[Rule]:
        return [entry(world) for entry in self._entries]
