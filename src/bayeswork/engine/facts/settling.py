"""The fewest plain facts that would settle an open answer, found by trying them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, expanded, sides
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.conflicts import stated
from bayeswork.engine.facts.independence import cells, clauses
from bayeswork.engine.facts.scope import counts, measured, ref, scope
from bayeswork.engine.facts.simplex import excess, mix, value_at
from bayeswork.engine.facts.system import System
from bayeswork.model.bases import Independence, Relation
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    TRUE,
    Apply,
    Evidence,
    Expr,
    Measure,
    Ref,
    conjunction,
    measures_in,
)
from bayeswork.model.numbers import Exact
from bayeswork.model.spelling import spell
from bayeswork.model.wording import listed

_MOST_TRIED = 60
_MOST_ATOMS = 130
_MOST_PREMISES = 24
_MOST_NAMED = 3
_AWKWARD = Fraction(3_571, 10_007)


def settling(system: System, expr: Expr) -> str:
    """Words that name what to add, such as "a value for P(A and B) would settle it"."""
    small = system.atoms.width <= _MOST_ATOMS and len(system.premises) <= _MOST_PREMISES
    trial = _Trial(system, expr) if small and system.has_short_numbers else None
    measures = (trial.missing_measures() if trial else ()) or measures_in(expr)
    named = listed([spell(measure) for measure in measures])
    if measures == (expr,):
        words = f"only a fact that gives {named}, or one that comes to the same, would settle it"
    else:
        words = f"{'values' if len(measures) > 1 else 'a value'} for {named} would settle it"
    if trial and (assumption := trial.missing_independence()):
        words += f"; so would {stated(assumption)}, if that is true"
    return words


class _Trial:
    def __init__(self, system: System, expr: Expr) -> None:
        self._atoms, self._cone, self._expr = system.atoms, system.cone, expr
        relations = [fact for fact in system.facts if isinstance(fact, Relation)]
        self._stated = measures_in(*(side for f in relations for side in (f.left, f.right)))
        self._counted = counts(expr, *self._stated)
        variables = system.atoms.variables
        asked = frozenset[str]().union(*measured(variables, expr))
        present = [
            name for name in variables if any(name in clique for clique in self._atoms.cliques)
        ]
        self._asked = [ref(variables[name]) for name in present if name in asked]
        self._others = [ref(variables[name]) for name in present if name not in asked]
        # A point with no symmetry, so that a fact tried there fixes nothing by chance.
        lopsided = {column: (column * 7_919) % 101 for column in range(self._atoms.width)}
        vertex = self._cone.best_vertex(lopsided)
        self._point = mix(
            (_AWKWARD / sum(self._cone.inside.values()), self._cone.inside), (1, vertex)
        )

    def _fixed(self, expr: Expr, cone: Cone) -> Exact | None:
        try:
            product = Algebra(self._atoms, cone).product(expanded(expr))
        except (NonlinearError, ZeroDivisionError):
            return None
        return None if product.powers else product.coefficient

    def _settled(self, cone: Cone) -> bool:
        return self._fixed(self._expr, cone) is not None

    def _knowing(self, *measures: Measure) -> Cone:
        ratios = (sides(self._atoms, measure) for measure in measures)
        return self._cone.meeting(
            Condition(excess(top, bottom, Fraction(value_at(top, self._point), below)))
            for top, bottom in ratios
            if (below := value_at(bottom, self._point))
        )

    def missing_measures(self) -> tuple[Measure, ...]:
        open_ones = (
            measure
            for measure in self._plain_measures()
            if self._is_open(measure) and not self._restates(measure)
        )
        tried = list(dict.fromkeys(islice(open_ones, _MOST_TRIED)))
        for measure in tried:
            if self._settled(self._knowing(measure)):
                return (measure,)
        if not self._settled(self._knowing(*tried)):
            return ()
        for measure in reversed(tried.copy()):
            if self._settled(self._knowing(*(other for other in tried if other != measure))):
                tried.remove(measure)
        return tuple(tried) if len(tried) <= _MOST_NAMED else ()

    def _is_open(self, measure: Measure) -> bool:
        atoms = self._atoms
        if not all(map(atoms.holds, measured(atoms.variables, measure))):
            return False
        return self._cone.fixed_ratio(*sides(atoms, measure)) is None

    def _restates(self, measure: Measure) -> bool:
        """Whether this is the question itself, or its complement."""
        difference, total = (Apply(sign, (self._expr, measure)) for sign in "-+")
        return self._fixed(difference, self._cone) == 0 or self._fixed(total, self._cone) == 1

    def _plain_measures(self) -> Iterator[Measure]:
        """What a textbook might have given, the likeliest first."""
        if self._counted:
            yield Measure("n", (TRUE,))
        for measure in self._stated:
            if measure.evidence.given:
                yield Measure("P", (conjunction(*measure.evidence.given),))
        yield from self._twins()
        for subjects in (self._asked, self._asked + self._others):
            for width in (1, 2, 3):
                for chosen in combinations(subjects, width):
                    if self._atoms.holds(scope(self._atoms.variables, *chosen)):
                        for cell in sorted(cells(self._atoms, *chosen), key=_negations):
                            yield Measure("n" if self._counted else "P", (conjunction(*cell),))

    def _twins(self) -> Iterator[Measure]:
        """Each conditional that was given, in the other cases of its condition."""
        for measure in self._stated:
            names = sorted(scope(self._atoms.variables, *measure.evidence.given))
            subjects = [ref(self._atoms.variables[name]) for name in names]
            if measure.name == "P" and subjects and self._atoms.holds(frozenset(names)):
                for cell in cells(self._atoms, *subjects):
                    yield Measure("P", measure.arguments, Evidence(given=cell))

    def _linked(self, subjects: Sequence[Ref]) -> bool:
        """Whether some fact relates two of these, as nobody would do for independent ones."""
        names = {subject.name for subject in subjects}
        return any(len(names & part) > 1 for part in measured(self._atoms.variables, *self._stated))

    def missing_independence(self) -> Independence | None:
        """An assumption about the variables in the question that would fix it, and may hold."""
        asked = self._asked
        options: list[tuple[Sequence[Ref], Sequence[Ref]]] = [(asked, ())]
        options += [([a for a in asked if a != given], (given,)) for given in asked + self._others]
        for subjects, each in options:
            names = scope(self._atoms.variables, *subjects, *each)
            if len(subjects) < 2 or not self._atoms.holds(names) or self._linked(subjects):
                continue
            assumed = clauses(self._atoms, subjects, NO_EVIDENCE, each)
            linear = [clause.equations(self._cone) for clause in assumed]
            if all(complete for _, complete in linear):
                cone = self._cone.meeting(Condition(f) for found, _ in linear for _, f in found)
                if cone.live == self._cone.live and self._settled(cone):
                    return Independence(tuple(subjects), each=tuple(each))
        return None


def _negations(cell: Sequence[Expr]) -> int:
    return sum(isinstance(event, Apply) and event.operator == "not" for event in cell)
