"""The smallest system that answers a question: its group of facts, with leaves summed out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bayeswork.engine.facts.atoms import FEW_ATOMS, Atoms
from bayeswork.engine.facts.independence import cells
from bayeswork.engine.facts.leaves import Leaves, evenly
from bayeswork.engine.facts.scope import Groups, Names, Variables, ref, scope, scopes, size
from bayeswork.engine.facts.system import System
from bayeswork.model.bases import Exclusion, Fact, Independence, Relation
from bayeswork.model.expressions import Literal, Ref, equals
from bayeswork.model.laws import FromBase, Law, Listed, Rows
from bayeswork.model.numbers import inexact
from bayeswork.model.values import Value


class Systems:
    """Builds systems on demand. Each call raises `ConflictError` if its facts cannot all hold."""

    def __init__(self, variables: Variables, facts: Sequence[Fact]) -> None:
        self._variables = variables
        self._facts = facts
        self.groups = Groups(variables, facts)
        self._scopes = [scopes(variables, fact) for fact in facts]
        self._built: dict[tuple[tuple[Fact, ...], Names], list[System]] = {}
        # Each possible leaf's table, and the variables that it is independent of or depends on.
        self._tables = {name: (table, star) for name, table, star in self._possible_leaves()}

    def of_each_group(self) -> list[System]:
        return [self._system(facts, (), frozenset()) for facts in self.groups.apart()]

    def about(
        self, joined: Sequence[Names], *, counting: bool = False, kept: Names = frozenset()
    ) -> System:
        """A system with a joint weight for each set of `joined`, and no leaf among `kept`."""
        return self._system(self.groups.about(chain(*joined), counting=counting), joined, kept)

    def _system(self, facts: tuple[Fact, ...], joined: Sequence[Names], kept: Names) -> System:
        leaves = frozenset(
            name
            for name, (_, star) in self._tables.items()
            if name not in kept and all(names <= star for names in joined if name in names)
        )
        built = self._built.setdefault((facts, leaves), [])
        for system in built:
            if all(map(system.atoms.holds, joined)):
                return system
        tables = {name: table for name, (table, _) in self._tables.items() if name in leaves}
        summed = Leaves(self._variables, tables) if tables else None
        built.append(self._build([_without(fact, leaves) for fact in facts], joined, summed))
        return built[-1]

    def _build(
        self, facts: Sequence[Fact], joined: Sequence[Names], leaves: Leaves | None = None
    ) -> System:
        spoken_of = (names for fact in facts for names in scopes(self._variables, fact))
        exclusions = [fact for fact in facts if isinstance(fact, Exclusion)]
        return System(Atoms(self._variables, (*spoken_of, *joined), exclusions, leaves), facts)

    def _possible_leaves(self) -> Iterator[tuple[str, Rows, Names]]:
        alike: dict[Names, list[Independence]] = {}
        for fact in self._facts:
            if isinstance(fact, Independence) and all(
                isinstance(subject, Ref) and isinstance(self._variables[subject.name].law, FromBase)
                for subject in fact.subjects
            ):
                alike.setdefault(scope(self._variables, *fact.subjects), []).append(fact)
        for subjects, assumed in alike.items():
            parents = scope(self._variables, *(e for f in assumed for e in (*f.given, *f.each)))
            star = subjects | parents
            if size(self._variables, star) <= FEW_ATOMS or subjects & parents:
                continue
            if self._in_every_case(assumed, parents):
                free = [name for name in sorted(subjects) if self._only_within(name, star, assumed)]
                for name, rows in self._fixed_tables(free, parents).items():
                    yield name, rows, star

    def _in_every_case(self, assumed: Sequence[Independence], parents: Names) -> bool:
        """Whether each single case of the parents is the context of one of these facts."""
        atoms = Atoms(self._variables, [parents])
        contexts = [atoms.mass(*f.given, *cell) for f in assumed for cell in cells(atoms, *f.each)]
        return all({column: 1} in contexts for column in atoms.total) and all(
            len(context) <= 1 for context in contexts
        )

    def _only_within(self, name: str, star: Names, assumed: Sequence[Fact]) -> bool:
        return all(
            names <= star if isinstance(fact, Relation) else fact in assumed
            for fact, spoken_of in zip(self._facts, self._scopes, strict=True)
            for names in spoken_of
            if name in names
        )

    def _fixed_tables(self, names: Sequence[str], parents: Names) -> dict[str, Rows]:
        """The tables that each variable's own facts fix, or else facts like `P(A) = P(B)`."""
        families = {name: parents | {name} for name in names}
        tables = {}
        for name, family in families.items():
            pairs = zip(self._facts, self.groups.names, strict=True)
            own = [fact for fact, used in pairs if used <= family]
            tables[name] = self._table(self._build(own, [family]), name, parents)
        if unfixed := [name for name in names if not tables[name]]:
            star = parents.union(names)
            apart = [
                fact
                for fact, spoken_of in zip(self._facts, self._scopes, strict=True)
                if all(used <= star and len(used - parents) <= 1 for used in spoken_of)
            ]
            system = self._build(apart, list(families.values()))
            tables |= {name: self._table(system, name, parents) for name in unfixed}
        return {name: table for name, table in tables.items() if table}

    def _table(self, system: System, name: str, parents: Names) -> Rows | None:
        """The variable's chances in each case of its parents, if the system fixes them."""
        atoms, variable = system.atoms, self._variables[name]
        subjects = tuple(ref(self._variables[parent]) for parent in sorted(parents))
        rows: list[tuple[tuple[Value, ...], Law]] = []
        for key in atoms.combinations(*subjects):
            case = tuple(map(equals, subjects, key))
            chances = []
            for value in variable.values:
                both = atoms.mass(*case, equals(ref(variable), value))
                if (share := system.cone.fixed_ratio(both, atoms.mass(*case))) is None:
                    return None
                chances.append(
                    (Literal(value), Literal(inexact(share) if system.rounded else share))
                )
            if system.cone.live & atoms.mass(*case).keys():
                rows.append((key, Listed("weights", tuple(chances))))
        return Rows(subjects, tuple(rows), evenly(variable))


def _without(fact: Fact, leaves: Names) -> Fact:
    if not isinstance(fact, Independence):
        return fact
    others = (part for part in fact.subjects if not (isinstance(part, Ref) and part.name in leaves))
    return replace(fact, subjects=tuple(others))
