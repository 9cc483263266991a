"""What an answer can be. Each is plain data, with no way back to the engine."""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from bayeswork.answers.density_results import Density, DensityUpdates, Region
from bayeswork.model.bounds import Bounds
from bayeswork.model.expressions import Expr, Observation
from bayeswork.model.numbers import Number
from bayeswork.model.questions import Question
from bayeswork.model.values import Value

Combination: TypeAlias = tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Amount:
    value: Number


@dataclass(frozen=True, slots=True)
class Distribution:
    """Outcomes in the problem's order, those of a single variable at 0 too.

    `tail` is the probability of the endless values that are too far out to list.
    """

    subjects: tuple[Expr, ...]
    outcomes: tuple[tuple[Combination, Number], ...]
    tail: Number = 0


@dataclass(frozen=True, slots=True)
class Table:
    """Probabilities with a row a case: for `| each`, and for a distribution left open by facts.

    With no `each` there is one row, whose case is empty. The row of a case that cannot occur holds
    None. The table of an event has the one column `(True,)`.
    """

    subjects: tuple[Expr, ...]
    each: tuple[Expr, ...]
    columns: tuple[Combination, ...]
    rows: tuple[tuple[Combination, tuple[Number | Bounds | None, ...]], ...]


@dataclass(frozen=True, slots=True)
class Interval:
    low: Number
    high: Number
    mass: Number


@dataclass(frozen=True, slots=True)
class Choice:
    """The values picked by `mode` or `credible`, most probable first, and what they came from."""

    values: tuple[Combination, ...]
    mass: Number
    among: Distribution


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two sides that were compared, as expressions in measures and as values."""

    left: Expr
    right: Expr
    left_value: Number | Bounds
    right_value: Number | Bounds


@dataclass(frozen=True, slots=True)
class Truth:
    """Whether a claim holds, or None where the facts leave it open.

    For `independent`, `sides` holds a case that fails, or else the first few that were compared.
    """

    value: bool | None
    sides: tuple[Comparison, ...] = ()


@dataclass(frozen=True, slots=True)
class BayesTable:
    """One update: a row a hypothesis.

    The likelihood is None where the prior rules a row out, or the row is too far out to tell.
    """

    subjects: tuple[Expr, ...]
    observations: tuple[Observation, ...]
    hypotheses: tuple[Combination, ...]
    prior: tuple[Number, ...]
    likelihood: tuple[Number | None, ...]
    product: tuple[Number, ...]
    posterior: tuple[Number, ...]
    evidence: Number


@dataclass(frozen=True, slots=True)
class Update:
    """One observation's Bayes table, and its surprise in bits unless it is only a weight."""

    table: BayesTable
    surprise: Number | None


@dataclass(frozen=True, slots=True)
class Updates:
    prior: Distribution
    steps: tuple[Update, ...]


class Analysis:
    """A result about a decision, reasons or sensitivity, whose code is imported only if needed."""

    __slots__ = ()
    kind: ClassVar[str]


Result: TypeAlias = (
    Amount
    | Bounds
    | Distribution
    | Table
    | Interval
    | Choice
    | Truth
    | Updates
    | Density
    | Region
    | DensityUpdates
    | Analysis
)


@dataclass(frozen=True, slots=True)
class Solution:
    """A question, its result, and what the reader should know about it."""

    question: Question
    result: Result
    notes: tuple[str, ...] = ()
