"""Independence, which is linear once the chances of all its subjects but one are fixed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from bayeswork.engine.facts.atoms import Atoms
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.simplex import Form, excess
from bayeswork.model.bases import Relation
from bayeswork.model.expressions import Evidence, Expr, Literal, Measure, equals
from bayeswork.model.numbers import Exact, simplest


def cells(atoms: Atoms, *subjects: Expr) -> list[tuple[Expr, ...]]:
    """Each case of some expressions, as the events that make it up."""
    return [tuple(map(equals, subjects, values)) for values in atoms.combinations(*subjects)]


@dataclass(frozen=True, slots=True)
class Clause:
    """Mutual independence in one context."""

    atoms: Atoms
    subjects: tuple[Expr, ...]
    context: Evidence

    def mass(self, *events: Expr) -> Form:
        return self.atoms.mass(*self.context.weights, *events)

    def equations(self, cone: Cone) -> tuple[list[tuple[Relation, Form]], bool]:
        """The linear equations that this adds to a cone, and whether it then says no more."""
        shares = [dict(self._fixed_shares(cone, at)) for at in range(len(self.subjects))]
        settled = [
            at
            for at, subject in enumerate(self.subjects)
            if len(shares[at]) == len(cells(self.atoms, subject))
        ]
        rest = dict(enumerate(self.subjects))
        found = []
        for at in sorted(rest, key=lambda at: at not in settled):
            others = [subject for other, subject in rest.items() if other != at]
            if at in settled:
                # The last chance follows from the others.
                del rest[at]
                shares[at].popitem()
            for cell in cells(self.atoms, *others) if others else ():
                for event, share in shares[at].items():
                    form = excess(self.mass(*cell, event), self.mass(*cell), share)
                    chance = Measure("P", (event,), self.context.and_given(*cell))
                    if cone.reduced(form)[1]:
                        found.append((Relation("=", chance, Literal(simplest(share))), form))
        return found, len(rest) <= 1

    def _fixed_shares(self, cone: Cone, at: int) -> Iterator[tuple[Expr, Exact]]:
        """A subject's chances that are fixed, outright or given something about the others."""
        for (event,) in cells(self.atoms, self.subjects[at]):
            for cell in self.about_others(at):
                share = cone.fixed_ratio(self.mass(*cell, event), self.mass(*cell))
                if share is not None and (not cell or cone.keeps_positive(self.mass(*cell))):
                    yield event, share
                    break

    def about_others(self, at: int) -> Iterator[tuple[Expr, ...]]:
        yield ()
        others = (*self.subjects[:at], *self.subjects[at + 1 :])
        for other in others:
            yield from cells(self.atoms, other)
        if len(others) > 1:
            yield from cells(self.atoms, *others)

    def chances_differ(self, cone: Cone) -> bool:
        """Whether some event must be likelier in one case of the other subjects than in another."""
        for at, subject in enumerate(self.subjects):
            sure = [cell for cell in self.about_others(at) if cone.keeps_positive(self.mass(*cell))]
            for (event,) in cells(self.atoms, subject):
                spans = [cone.ends(self.mass(*cell, event), self.mass(*cell)) for cell in sure]
                for (low, _), (_, high) in permutations(spans, 2):
                    meet = low.value == high.value and cone.allows(
                        *low.conditions, *high.conditions
                    )
                    if low.value >= high.value and not meet:
                        return True
        return False


def clauses(
    atoms: Atoms, subjects: Sequence[Expr], evidence: Evidence, each: Sequence[Expr]
) -> list[Clause]:
    return [Clause(atoms, tuple(subjects), evidence.and_given(*c)) for c in cells(atoms, *each)]


def all_hold(assumed: Sequence[Clause], cone: Cone) -> bool | None:
    """Whether the clauses hold all through a cone, nowhere in it, or (None) may or may not."""
    linear = [clause.equations(cone) for clause in assumed]
    if added := [Condition(form) for equations, _ in linear for _, form in equations]:
        narrowed = cone.meeting(added)
        return None if narrowed.possible and all_hold(assumed, narrowed) is not False else False
    left = [clause for clause, (_, complete) in zip(assumed, linear, strict=True) if not complete]
    if not left:
        return True
    return False if any(clause.chances_differ(cone) for clause in left) else None
