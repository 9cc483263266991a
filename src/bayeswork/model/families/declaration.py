"""What is said of a named distribution. Its formulas are text, read by `formulas`."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from bayeswork.model.expressions import Apply, Expr, walk
from bayeswork.model.families.formulas import formula, letters_in

_Argument = TypeVar("_Argument")


# These are tuples because every command starts by making them, and a dataclass is slower to make.
class Need(NamedTuple):
    """What an argument must be: in words, how it fails, and as a range.

    An end that is a string is another parameter. `rule` may name one in curly brackets.
    """

    rule: str
    failure: str
    low: int | str | None = None
    high: int | str | None = None
    is_above_low: bool = False
    is_whole: bool = False
    mend: str = ""


CHANCE = Need(
    "from 0 to 1",
    "can lie outside 0..1",
    low=0,
    high=1,
    mend="write a chance as 0.3, 3/10 or 30%, and keep a formula for one within that range",
)
COUNT = Need("a whole number, 0 or more", "can be below 0", low=0, is_whole=True)
POSITIVE = Need("above 0", "can be 0 or less", low=0, is_above_low=True)


class Conversion(NamedTuple):
    """Other words for an argument, whose value `x` gives it by a formula, and how to say so."""

    words: str
    formula: str
    reading: str


class Parameter(NamedTuple):
    """`also` has other names for the argument, `words` is it in a sentence, `letter` in a book."""

    name: str
    needs: tuple[Need, ...] = ()
    also: str = ""
    conversion: Conversion | None = None
    words: str = ""
    letter: str = ""

    @property
    def phrase(self) -> str:
        return self.words or self.name

    @property
    def is_whole(self) -> bool:
        return any(need.is_whole for need in self.needs)


class Declaration(NamedTuple):
    """A family of distributions. A formula may be left out, unless it is said to be needed."""

    name: str
    # Its name in a sentence.
    title: str
    parameters: tuple[Parameter, ...]
    # The least and the greatest value.
    support: tuple[str, str]
    # The density at `x`, or for a count the chance of `k`. In a count's, which is a product, each
    # exponent and each argument of `factorial`, `C`, `Γ` or `B` may add or take away one `k`.
    density: str
    # Given `scipy.stats` and the arguments, SciPy's own version. It shares nothing with the
    # formulas, so it is what simulates a density and what the tests hold every family to.
    in_scipy: Callable[..., Any]
    # Given a NumPy generator and the arguments, some draws. A family that has this is of counts.
    in_numpy: Callable[..., Any] | None = None
    # A count needs its mean and its variance.
    mean: str = ""
    variance: str = ""
    # For a density: where it is highest, the chance of more than `x`, and the quantile at `level`.
    mode: str = ""
    above: str = ""
    quantile: str = ""
    # The law of the sum of `count` independent draws, where that is a family too.
    sum: str = ""
    # Other names for it. One of a single letter keeps its case, and the rest may be in any.
    also: str = ""
    # Names that mean something else in some books or programs, and so are refused with `reading`.
    ambiguous: str = ""
    # What the work says of how it was read, where books differ.
    reading: str = ""
    # What follows "x is" in a worksheet, with the arguments' names in curly brackets.
    story: str = ""

    @property
    def is_discrete(self) -> bool:
        return self.in_numpy is not None

    @property
    def is_endless(self) -> bool:
        """Whether it is of counts, and they have no greatest."""
        return self.is_discrete and self.support[1] == "inf"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple([parameter.name for parameter in self.parameters])

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return formula(self.support[0]), formula(self.support[1])

    @property
    def sum_of_draws(self) -> Apply | None:
        """A family's name on its arguments."""
        law = self.sum and formula(self.sum)
        return law if isinstance(law, Apply) else None

    @property
    def bounding(self) -> set[str]:
        """The parameters that move the ends of its range."""
        return letters_in(*self.ends)

    @property
    def sharp(self) -> set[str]:
        """The parameters that move an end of its range, or a kink in its density."""
        parts = (part for part in walk(formula(self.density)) if isinstance(part, Apply))
        kinks = (part.operands[0] for part in parts if part.operator in ("if", "abs"))
        return letters_in(*self.ends, *kinks) - {"x"}

    def by_name(self, arguments: Iterable[_Argument]) -> dict[str, _Argument]:
        return dict(zip(self.names, arguments, strict=True))
