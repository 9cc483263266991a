"""What keeps long work short: a name for long evidence, and a formula given only once."""

from dataclasses import replace
from typing import NamedTuple

from bayeswork.explain.proofs.rules import Proof
from bayeswork.explain.proofs.world import Events
from bayeswork.explain.terms import ZERO, flattened
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Index,
    Literal,
    Measure,
    conjunction,
    names_in,
    rewrite,
)

DATA = Index("data")


def with_data(expr: Expr, data: Events) -> Expr:
    """The expression with `data` wherever all of these events stand together."""

    def shortened(events: Events) -> Events:
        return (DATA, *(e for e in events if e not in named)) if named <= set(events) else events

    def change(part: Expr) -> Expr | None:
        match part:
            case Measure(name, arguments):
                evidence = flattened(part.evidence)
                subjects = tuple(rewrite(subject, change) for subject in arguments)
                return Measure(name, subjects, replace(evidence, given=shortened(evidence.given)))
            case Apply("and", events):
                return conjunction(*shortened(events))
        return None

    named = set(data)
    return rewrite(expr, change) if data else expr


class _Shape(NamedTuple):
    """A line without its numbers, and the variables that each of its terms speaks of."""

    title: str
    formula: Expr
    names: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, title: str, proof: Proof) -> "_Shape":
        def blank(part: Expr) -> Expr | None:
            if isinstance(part, Measure):
                return Index(part.name)
            return ZERO if isinstance(part, Literal) else None

        terms = (proof.term, *proof.premises)
        names = (names_in(*side) for t in terms for side in (t.arguments, t.evidence.given))
        return cls(title, rewrite(proof.way.formula, blank), tuple(names))

    def is_like(self, other: "_Shape | None") -> bool:
        """Whether the two differ at most in the names of their variables."""
        if other is None or (self.title, self.formula) != (other.title, other.formula):
            return False
        return list(map(len, self.names)) == list(map(len, other.names))


class Repeats:
    """The shapes of one question's lines, by their places on the sheet."""

    def __init__(self) -> None:
        self._shapes: dict[int, _Shape] = {}

    def title_for(self, proof: Proof, title: str, place: int) -> str | None:
        """The title of a line that is worked like an earlier one, and so needs only its numbers."""
        shape = _Shape.of(title, proof)
        is_known = shape in self._shapes.values()
        self._shapes[place] = shape
        follows, is_third = (shape.is_like(self._shapes.get(place - back)) for back in (1, 2))
        if follows:
            return "" if is_third else "In the same way"
        return title if is_known else None
