"""Which rules apply to which terms, and the search over them."""

from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from bayeswork.answers.solver import Solver
from bayeswork.engine.story.budget import Budget
from bayeswork.explain.proofs.cases import CASES
from bayeswork.explain.proofs.counting import COUNTING
from bayeswork.explain.proofs.draws import DRAWS
from bayeswork.explain.proofs.laws import LAWS
from bayeswork.explain.proofs.moments import MOMENTS, STORY_MOMENTS
from bayeswork.explain.proofs.restating import REPORTS, RESTATING
from bayeswork.explain.proofs.rules import Proof, Rulebook
from bayeswork.explain.proofs.search import BUDGET, Search, Theory
from bayeswork.explain.proofs.sieves import SIEVES
from bayeswork.explain.proofs.standard import STANDARD
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.symmetry import SYMMETRY
from bayeswork.explain.proofs.trials import TRIALS
from bayeswork.explain.proofs.world import OutOfReach, World
from bayeswork.explain.terms import flat
from bayeswork.model.bases import Cases, Facts
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Measure, names_in
from bayeswork.model.laws import FromBase, parents_of

# Enough for a line or two, so that one hard term does not leave the easy ones unexplained.
_LEAST_BUDGET = 600
_MOST_VARIABLES = 60
# What can be worked by hand has only small questions for the engine.
_MOST_ROWS = 40_000
_OF_STORIES = (DRAWS, RESTATING, CASES, TRIALS, COUNTING, SYMMETRY, SIEVES, STANDARD, STORY_MOMENTS)
_World = TypeVar("_World", bound=World)


def _theory(world: _World, *books: Rulebook[_World] | Rulebook[World]) -> Theory:
    rules = (rule for book in books for rule in book.applied_to(world))
    return Theory(world, sorted(rules, key=lambda rule: rule.cost))


class Prover:
    """Proves the terms of one problem."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.story = Story(solver)
        self._left = self._left_in_haste = BUDGET
        variables = solver.problem.variables.values()
        self._base_names = {v.name for v in variables if isinstance(v.law, FromBase)}

    def start_question(self) -> None:
        self._left = self._left_in_haste = BUDGET

    @property
    def is_spent(self) -> bool:
        return max(self._left, self._left_in_haste) <= 0

    def prove(self, term: Measure, like: Proof | None = None) -> Proof | None:
        """The cheapest proof within what is left of the question's budget, for a reduced term.

        One that is `like` another, by the same rule and as short, is taken if there is one.
        """
        with suppress(BayesworkError), Budget(_MOST_ROWS):
            return (like and self._imitated(term, like)) or self._searched(term)
        return None

    def _imitated(self, term: Measure, model: Proof) -> Proof | None:
        search = Search(self.theory, self._left)
        proof = search.prove_like(term, model)
        self._left = search.left
        return proof

    def _searched(self, term: Measure) -> Proof | None:
        budget = max(self._left, _LEAST_BUDGET)
        search = Search(self.theory, budget)
        proof = search.prove(term)
        self._left -= budget - search.left
        if proof is None and self.world(term) is not self.story:
            return self._by_equations(term, budget)
        if proof is None and search.left <= 0 < self._left_in_haste:
            search = Search(self.theory, self._left_in_haste, hasty=True)
            proof, self._left_in_haste = search.prove(term), search.left
        return proof

    def _by_equations(self, term: Measure, budget: int) -> Proof | None:
        """A proof that first solves the facts for some unknowns."""
        from bayeswork.explain.proofs.equations import solved_unknowns
        from bayeswork.explain.proofs.facts import FactSheet

        sheet = self.world(term)
        assert isinstance(sheet, FactSheet)
        solved: list[Proof] = []
        for unknown in solved_unknowns(term, sheet, self.theory):
            solved.append(unknown)
            search = Search(self.theory, budget)
            for known in solved:
                search.assume(known)
            if (proof := search.prove(term)) is not None:
                return proof
        return None

    def world(self, term: Measure) -> World:
        return self.theory(term).world

    def reduced(self, term: Measure) -> Measure:
        """The term as a search takes it: flattened, and with only the context that bears on it."""
        term = flat(term)
        with suppress(OutOfReach):
            term = self.world(term).reduced(term)
            # What is left may lie wholly in the base, whose own facts can drop more.
            term = self.world(term).reduced(term)
        return term

    def theory(self, term: Measure) -> Theory:
        if term.evidence.observed:
            return self._of_reports
        if self._base_names and self._base_names.issuperset(
            names_in(*term.arguments, *term.evidence.given)
        ):
            return self._of_base
        return self._of_story

    @cached_property
    def _of_story(self) -> Theory:
        story = self.story
        if len(story.problem.variables) > _MOST_VARIABLES:
            return _theory(story)
        books = list(_OF_STORIES)
        if any(name in parents_of(v.law) for name, v in story.problem.variables.items()):
            from bayeswork.explain.proofs.chains import CHAINS
            from bayeswork.explain.proofs.reinforced import REINFORCED

            books += (CHAINS, REINFORCED)
        return _theory(story, *books, LAWS, MOMENTS)

    @cached_property
    def _of_reports(self) -> Theory:
        return _theory(self.story, REPORTS, MOMENTS)

    @cached_property
    def _of_base(self) -> Theory:
        match self.solver.problem.base:
            case Cases():
                from bayeswork.explain.proofs.rows import ROWS

                return _theory(self.story, ROWS, MOMENTS)
            case Facts(facts):
                from bayeswork.explain.proofs.fact_rules import FACTS
                from bayeswork.explain.proofs.facts import FactSheet

                with suppress(OutOfReach):
                    return _theory(FactSheet(self.solver, facts), FACTS, LAWS, MOMENTS)
        return _theory(self.story)
