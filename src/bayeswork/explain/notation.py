"""Mathematics as a tree, from which every format is written.

Renderers add the brackets that precedence needs. Only `Name` holds users' text.
"""

from dataclasses import dataclass
from typing import TypeAlias

from bayeswork.model.numbers import Number


@dataclass(frozen=True, slots=True)
class Numeral:
    """A number, spelt as the problem gave it (`90%`, `0.3`, `30/50`) or else in lowest terms."""

    value: Number
    text: str = ""


@dataclass(frozen=True, slots=True)
class Name:
    """A name or label from the problem, or a plain word. It is text in every format."""

    text: str


@dataclass(frozen=True, slots=True)
class Infix:
    """Parts joined by one operator.

    From loosest to tightest: `⇒`; `|`; `,`; `:` (odds); `or`; `and`; `= != < <= > >= ≈ ∝ ~ in`;
    `..`; `+ -`; `* mod`; and a space, for words that only stand side by side.

    One that is `abridged` is printed with dots for its middle, but keeps every part for its value.
    """

    operator: str
    parts: tuple["Math", ...]
    abridged: bool = False

    @property
    def shown(self) -> tuple["Math", ...]:
        return (*self.parts[:2], Dots(), self.parts[-1]) if self.abridged else self.parts


@dataclass(frozen=True, slots=True)
class Prefix:
    """`not` or `-`, before its operand."""

    operator: str
    operand: "Math"


@dataclass(frozen=True, slots=True)
class Over:
    top: "Math"
    bottom: "Math"


@dataclass(frozen=True, slots=True)
class Power:
    base: "Math"
    exponent: "Math"


@dataclass(frozen=True, slots=True)
class Element:
    """One repeat or a slice: `x[2]` in text, a subscript in print."""

    base: "Math"
    index: "Math"


@dataclass(frozen=True, slots=True)
class Call:
    """A function of ours, such as `P`, `E`, `C`, `sqrt` or `beta`, on its arguments."""

    function: str
    arguments: tuple["Math", ...]


@dataclass(frozen=True, slots=True)
class Fenced:
    """Something in brackets that are always shown: `()`, `[]` or `{}`."""

    inner: "Math"
    brackets: str = "()"


@dataclass(frozen=True, slots=True)
class Big:
    """A `sum`, `product` or `integral` of `body` over `variable`, perhaps between limits."""

    operator: str
    variable: "Math"
    body: "Math"
    limits: tuple["Math", "Math"] | None = None


@dataclass(frozen=True, slots=True)
class Dots:
    """Terms left out."""


Math: TypeAlias = (
    Numeral | Name | Infix | Prefix | Over | Power | Element | Call | Fenced | Big | Dots
)
# A sentence. Its strings are plain text, escaped by each format.
Words: TypeAlias = tuple["str | Math", ...]
