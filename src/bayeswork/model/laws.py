"""How a variable gets its value. The word "distribution" is kept for an answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal as OneOf
from typing import TypeAlias

from bayeswork.model.errors import Place
from bayeswork.model.expressions import Expr, names_in
from bayeswork.model.families import FAMILIES
from bayeswork.model.families.declaration import Declaration
from bayeswork.model.values import Value


@dataclass(frozen=True, slots=True)
class Certain:
    """No chance of its own: a derived variable, or a row that is a plain value."""

    value: Expr


@dataclass(frozen=True, slots=True)
class Listed:
    """Values and their weights: `{a: 0.3, b: rest}`, `weights`, `urn` or `choice(a, b)`.

    A weight of None is `rest`. In a `choice` every weight is 1, and a value may come twice.
    """

    style: OneOf["shares", "weights", "urn", "choice"]
    entries: tuple[tuple[Expr, Expr | None], ...]
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Ranged:
    """`choice(first..last step s)`, or with a weight, `weights(weight for index in ...)`."""

    first: Expr
    last: Expr
    step: Expr
    index: str = ""
    weight: Expr | None = None
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Family:
    """A named distribution, its arguments in the order of its declared parameters."""

    name: str
    arguments: tuple[Expr, ...]
    place: Place | None = field(default=None, compare=False, repr=False)

    @property
    def declared(self) -> Declaration:
        return FAMILIES[self.name]


@dataclass(frozen=True, slots=True)
class Density:
    """A formula in `names`, each a `Ref`, proportional to their joint density over `ranges`.

    Every one of those variables has this same law.
    """

    formula: Expr
    names: tuple[str, ...]
    ranges: tuple[tuple[Expr, Expr], ...]
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Within:
    """A law cut to a closed range, and renormalised."""

    law: "Law"
    low: Expr
    high: Expr
    place: Place | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Branch:
    """`if condition then LAW else LAW`."""

    condition: Expr
    then: "Law"
    otherwise: "Law"


@dataclass(frozen=True, slots=True)
class Rows:
    """`given A, B:` with a law for each case of the subjects, and perhaps one for the rest."""

    subjects: tuple[Expr, ...]
    rows: tuple[tuple[tuple[Value, ...], "Law"], ...]
    otherwise: "Law | None" = None
    place: Place | None = field(default=None, compare=False, repr=False)

    def law_for(self, case: tuple[Value, ...]) -> "Law | None":
        """The law in one case of the subjects, or None if no row covers it."""
        return next((law for key, law in self.rows if key == case), self.otherwise)


@dataclass(frozen=True, slots=True)
class FromBase:
    """A variable of the facts, table of cases or network that the problem builds on."""


Law: TypeAlias = Certain | Listed | Ranged | Family | Density | Within | Branch | Rows | FromBase


def branches(law: Law) -> Iterator[Law]:
    """The law and every law inside it."""
    yield law
    match law:
        case Within():
            yield from branches(law.law)
        case Branch():
            yield from branches(law.then)
            yield from branches(law.otherwise)
        case Rows():
            for _, row in law.rows:
                yield from branches(row)
            if law.otherwise is not None:
                yield from branches(law.otherwise)


def expressions_in(law: Law) -> Iterator[Expr]:
    """Every expression that the law or one of its branches holds."""
    for part in branches(law):
        match part:
            case Certain():
                yield part.value
            case Listed():
                yield from (expr for entry in part.entries for expr in entry if expr is not None)
            case Ranged():
                yield from (part.first, part.last, part.step)
                yield from () if part.weight is None else (part.weight,)
            case Family():
                yield from part.arguments
            case Density():
                yield from (part.formula, *(end for ends in part.ranges for end in ends))
            case Within():
                yield from (part.low, part.high)
            case Branch():
                yield part.condition
            case Rows():
                yield from part.subjects


def parents_of(law: Law) -> tuple[str, ...]:
    """The variables that the law uses directly, in order of first use."""
    return names_in(*expressions_in(law))


def is_continuous(law: Law) -> bool:
    """Whether some branch of the law has a density."""
    return any(
        isinstance(part, Density) or (isinstance(part, Family) and not part.declared.is_discrete)
        for part in branches(law)
    )


def is_endless(law: Law) -> bool:
    """Whether some branch of the law is a count with no greatest value."""
    return any(isinstance(part, Family) and part.declared.is_endless for part in branches(law))


def is_derived(law: Law) -> bool:
    """Whether the value follows from other variables, with no chance of its own."""
    return all(isinstance(part, Certain | Branch | Rows) for part in branches(law))
