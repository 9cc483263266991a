"""The atoms: every case of some variables, each with an unknown weight.

Many variables are split into overlapping cliques, so that each fact or question lies within one.
Weights that agree on the overlaps of such a junction tree always extend to a joint distribution,
so nothing is lost.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

from bayeswork.engine.facts.leaves import Leaves
from bayeswork.engine.facts.scope import Case, Names, Variables, scope, size
from bayeswork.engine.facts.simplex import Form, mix
from bayeswork.engine.story.indices import checked_index
from bayeswork.model import limits
from bayeswork.model.bases import Exclusion
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Expr, Measure, Ref, conjuncts, evaluate, position
from bayeswork.model.laws import Branch, Certain, Law, Rows
from bayeswork.model.numbers import Exact, Real, digits_in
from bayeswork.model.values import Value, value_text

# Up to this many atoms, nothing is gained by taking a problem apart.
FEW_ATOMS = 64
# Past this many digits in a number, only the searches that an answer needs are made.
SHORT_DIGITS = 200


def value_in(variables: Variables, case: Case, expr: Expr) -> Value:
    """The value of an expression in one case, with derived variables worked out."""
    derived: dict[Ref, Value] = {}

    def look_up(part: Ref | Measure) -> Value:
        if isinstance(part, Measure):
            cause = "an answer stands inside an event here, which facts cannot be solved for"
            raise BayesworkError("unsupported", cause, part.place, "write its number instead")
        if part.name in case:
            return case[part.name]
        if part not in derived:
            variable, indices = variables[part.name], {}
            if variable.repeat and part.index is not None:
                at = position(evaluate(part.index), part)
                indices[variable.repeat.index] = checked_index(variable, part, at)
            derived[part] = follow(variable.law, indices)
        return derived[part]

    def follow(law: Law, indices: Mapping[str, int]) -> Value:
        if isinstance(law, Branch):
            holds = evaluate(law.condition, indices, look_up)
            return follow(law.then if holds else law.otherwise, indices)
        if isinstance(law, Rows):
            key = tuple(evaluate(subject, indices, look_up) for subject in law.subjects)
            if (row := law.law_for(key)) is None:
                cause = f"there is no row for {', '.join(map(value_text, key))}"
                raise BayesworkError("model", cause, law.place, 'add one, or an "else:" row')
            return follow(row, indices)
        assert isinstance(law, Certain)
        return evaluate(law.value, indices, look_up)

    return evaluate(expr, None, look_up)


def _cliques(variables: Variables, joined: Iterable[Names]) -> list[Names]:
    """Sets that cover `joined`, ordered so that each meets those before it within one of them."""
    pending = set(joined)
    names = frozenset[str]().union(*pending)
    if size(variables, names) <= FEW_ATOMS:
        return [names]
    found: list[Names] = []
    while left := sorted(frozenset[str]().union(*pending)):
        around = {name: frozenset[str]().union(*(s for s in pending if name in s)) for name in left}
        name = min(left, key=lambda candidate: size(variables, around[candidate]))
        pending = {part for part in pending if name not in part} | {around[name] - {name}}
        if not any(around[name] <= clique for clique in found):
            found.append(around[name])
    tree = [found.pop()]
    while found:
        tree.append(max(found, key=lambda clique: max(len(clique & other) for other in tree)))
        found.remove(tree[-1])
    return tree


class Atoms:
    """Column `i` is the weight of `cases[i]`; the last column is the weight of one individual.

    `roundings` counts the irrational numbers that have been taken to sixty digits.
    """

    def __init__(
        self,
        variables: Variables,
        joined: Iterable[Names],
        exclusions: Sequence[Exclusion] = (),
        leaves: Leaves | None = None,
    ) -> None:
        self.variables = variables
        self.exclusions = exclusions
        self.leaves = leaves
        self.roundings = 0
        self._scope = cache(partial(scope, variables))
        self.cases: list[Case] = []
        self.cliques: dict[Names, range] = {}
        for clique in _cliques(variables, map(self._kept, joined)):
            first = len(self.cases)
            self.cases += self._cases_of(clique)
            self.cliques[clique] = range(first, len(self.cases))
        self.width = len(self.cases) + 1
        self.individual: Form = {len(self.cases): 1}
        self._masses: dict[tuple[range, tuple[Expr, ...]], Form] = {}
        self.total = self.mass()

    def _kept(self, names: Names) -> Names:
        return self.leaves.kept(names) if self.leaves else names

    def _cases_of(self, clique: Names) -> list[Case]:
        """Built a variable at a time, each with the exclusions that have had their one event."""
        cases: list[tuple[Case, frozenset[int]]] = [({}, frozenset())]
        known: set[str] = set()
        for name in (name for name in self.variables if name in clique):
            known.add(name)
            values = self.variables[name].values
            cases = [({**case, name: value}, used) for case, used in cases for value in values]
            for at, exclusion in enumerate(self.exclusions):
                for event in exclusion.events:
                    needs = self._scope(event)
                    if needs <= known and (name in needs or len(known) == 1):
                        seen = ((value_in(self.variables, c, event), c, used) for c, used in cases)
                        cases = [
                            (case, used | {at} if happens else used)
                            for happens, case, used in seen
                            if not (happens and at in used)
                        ]
            if len(self.cases) + len(cases) > limits.FACT_ATOMS:
                raise too_many(clique)
        return [case for case, _ in cases]

    def overlaps(self) -> Iterator[Form]:
        """The equations which say that neighbouring cliques agree."""
        cliques = list(self.cliques)
        for at, clique in enumerate(cliques[1:], start=1):
            neighbour = max(cliques[:at], key=lambda other: len(clique & other))
            shared = sorted(clique & neighbour)
            equations: dict[tuple[Value, ...], dict[int, int]] = {}
            for sign, side in ((1, clique), (-1, neighbour)):
                for column in self.cliques[side]:
                    key = tuple(self.cases[column][name] for name in shared)
                    equations.setdefault(key, {})[column] = sign
            yield from equations.values()

    def holds(self, names: Names) -> bool:
        """Whether these variables have a joint weight here."""
        return any(self._kept(names) <= clique for clique in self.cliques)

    def _columns_for(self, names: Names) -> range:
        return next(columns for clique, columns in self.cliques.items() if names <= clique)

    def mass(self, *factors: Expr) -> Form:
        """The weighted sum over the atoms of a product of events and numbers.

        Each factor is worked out only where those before it are not 0.
        """
        parts = conjuncts(*factors)
        names = frozenset[str]().union(*map(self._scope, parts))
        kept = self._kept(names)
        columns = self._columns_for(kept)
        if self.leaves and kept != names:
            means = self.leaves.means(parts, [self.cases[column] for column in columns])
            return mix((1, dict(zip(columns, map(self.exact, means), strict=True))))
        return self._mass(columns, parts)

    def _mass(self, columns: range, factors: tuple[Expr, ...]) -> Form:
        if not factors:
            return dict.fromkeys(columns, 1)
        if (columns, factors) in self._masses:
            return self._masses[columns, factors]
        roundings = self.roundings
        before = self._mass(columns, factors[:-1])
        weighed = zip(before.items(), self._values(factors[-1], before), strict=True)
        mass = {column: weight * self.exact(value) for (column, weight), value in weighed if value}
        if roundings == self.roundings:
            self._masses[columns, factors] = mass
        return mass

    def _values(self, expr: Expr, columns: Iterable[int]) -> Iterator[Value]:
        names = self._scope(expr)
        seen: dict[tuple[Value, ...], Value] = {}
        for column in columns:
            case = self.cases[column]
            key = tuple(map(case.__getitem__, names))
            if key not in seen:
                seen[key] = value_in(self.variables, case, expr)
            yield seen[key]

    def combinations(self, *subjects: Expr) -> tuple[tuple[Value, ...], ...]:
        """The values that some expressions take together, in order of first appearance."""
        columns = self._columns_for(scope(self.variables, *subjects))
        found = zip(*(self._values(subject, columns) for subject in subjects), strict=True)
        return tuple(dict.fromkeys(found)) if subjects else ((),)

    def exact(self, value: Value) -> Exact:
        assert not isinstance(value, str)
        if digits_in(value) > limits.EXACT_DIGITS:
            cause = (
                f"facts are solved exactly, in numbers of at most {limits.EXACT_DIGITS:,} digits"
            )
            raise BayesworkError("limit", cause, mend="use a shorter one, or tell it as a story")
        if not isinstance(value, Real):
            return value
        if not value.value.is_finite():
            cause = "arithmetic on infinity and a quantity that the facts leave open has no value"
            raise BayesworkError("model", cause, mend="use a finite number")
        self.roundings += 1
        return Fraction(value.value)


def too_many(names: Collection[str]) -> BayesworkError:
    return BayesworkError(
        "limit",
        f"this ties together {len(names)} events and variables, "
        f"which have more than {limits.FACT_ATOMS:,} cases in all",
        mend="say which are exclusive or independent, or tell the problem as a story",
    )
