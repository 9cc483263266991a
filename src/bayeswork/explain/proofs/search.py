"""The search for a term's cheapest proof.

It works back from the goal, cheap rules first, within an allowance of cost that grows each round:
so the first round to find a proof finds the cheapest. A rule is asked for its ways only when one
could fit, and a way is dropped at its first premise that has no proof. The budget counts effort,
not seconds, so the result never varies.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bayeswork.explain.proofs.rules import Costs, Proof, Remark, Rule, Way
from bayeswork.explain.proofs.world import OutOfReach, World
from bayeswork.explain.terms import events_of, plus, times, with_terms
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Measure,
    conjunction,
    evaluate,
    measures_in,
    number,
    refs_in,
)

BUDGET = 18_000
CITED = Rule("earlier result", "Found above", 1, quiet=True)
# The last is about forty lines of working, past which a reader is better served by a summary.
_ALLOWANCES = (18, 28, 42, 64, 100, 160, 260, 420)
_UNPROVED = 10**9
# Premises of premises, as along a chain, would otherwise outgrow Python's stack.
_DEEPEST = 50


@dataclass(frozen=True, slots=True)
class Theory:
    """A world, and the rules that hold in it, cheapest first."""

    world: World
    rules: Sequence[Rule]


@dataclass(slots=True, eq=False)
class _Goal:
    term: Measure
    key: Hashable
    world: World
    rules: Sequence[Rule]
    ways: list[list[Way]] = field(default_factory=list)
    proof: Proof | None = None
    cost: int = _UNPROVED


class Search:
    """One search. What it proves on the way to one goal serves the next.

    A `hasty` one takes no shortcuts, and keeps the first proof that it finds of each term.
    """

    def __init__(
        self, theory_of: Callable[[Measure], Theory], budget: int, *, hasty: bool = False
    ) -> None:
        self._theory_of, self._is_hasty = theory_of, hasty
        self.left, self._depth = budget, 0
        self._goals: dict[Hashable, _Goal] = {}
        self._by_spelling: dict[Measure, tuple[Measure, _Goal]] = {}
        self._allowed: dict[_Goal, int] = {}
        # Whether the round has passed over something for want of allowance.
        self._is_short = False

    def assume(self, proof: Proof) -> None:
        """Take a term as proved."""
        goal = self._goal(proof.term)[1]
        goal.proof, goal.cost, goal.rules = proof, proof.cost, ()

    def prove(self, term: Measure) -> Proof | None:
        try:
            goal = self._goal(term)[1]
        except OutOfReach:
            return None
        for allowance in _ALLOWANCES[-1:] if self._is_hasty else _ALLOWANCES:
            self._allowed, self._is_short = {}, False
            self._visit(goal, allowance, {})
            if goal.cost <= allowance or not self._is_short or self.left <= 0:
                break
        return goal.proof

    def prove_like(self, term: Measure, model: Proof) -> Proof | None:
        """A proof that ends with the model's rule, or needs no line, and costs no more."""
        try:
            goal = self._goal(term)[1]
        except OutOfReach:
            return None
        goal.rules = [rule for rule in goal.rules if rule.quiet or rule is model.rule]
        self._visit(goal, model.cost, {})
        return goal.proof

    def _goal(self, term: Measure) -> tuple[Measure, _Goal]:
        """The term as a formula should show it, and the goal that stands for it."""
        if term not in self._by_spelling:
            self.left -= 4 + len(events_of(term)) + len(term.evidence.given)
            reduced = self._reduced(term)
            theory = self._theory_of(reduced)
            reduced = theory.world.reduced(reduced)
            key = theory.world.key(reduced)
            if key not in self._goals:
                if self._is_hasty:
                    theory = replace(theory, rules=[r for r in theory.rules if not r.shortcut])
                self._goals[key] = _new_goal(reduced, key, theory)
            self._by_spelling[term] = reduced, self._goals[key]
        return self._by_spelling[term]

    def _visit(self, goal: _Goal, allowance: int, paid: Costs) -> None:
        """Look for a proof that adds no more than `allowance` to the lines already `paid` for."""
        if self._allowed.get(goal, 0) >= allowance:
            self._is_short |= allowance <= 0
            return
        self._allowed[goal] = allowance
        self.left -= 1
        for place, rule in enumerate(goal.rules):
            if rule.cost >= goal.cost or self.left <= 0 or (self._is_hasty and goal.proof):
                return
            if rule.cost > allowance:
                self._is_short = True
                return
            if place == len(goal.ways):
                goal.ways.append(self._proposed(rule, goal))
            for way in goal.ways[place]:
                if rule.cost + way.surcharge + len(measures_in(way.formula)) < goal.cost:
                    self._attempt(goal, rule, way, min(allowance, goal.cost - 1), paid)
            if rule.final and goal.ways[place]:
                return

    def _proposed(self, rule: Rule, goal: _Goal) -> list[Way]:
        ways: list[Way] = []
        before = goal.world.effort
        with suppress(OutOfReach, BayesworkError):
            ways.extend(rule.propose(goal.term))
        self.left -= 1 + 3 * len(ways) + goal.world.effort - before
        return ways

    def _reduced(self, term: Measure) -> Measure:
        world = self._theory_of(term).world
        before = world.effort
        try:
            return world.reduced(term)
        finally:
            self.left -= world.effort - before

    def _attempt(self, goal: _Goal, rule: Rule, way: Way, allowance: int, paid: Costs) -> None:
        proofs: dict[Measure, Proof] = {}
        costs = {goal.key: rule.cost + way.surcharge}

        def proved(term: Measure) -> Proof:
            premise = self._goal(term)[1]
            if premise.key not in costs and self._depth < _DEEPEST:
                spent = sum(cost for line, cost in costs.items() if line not in paid)
                self._depth += 1
                self._visit(premise, allowance - spent, paid | costs)
                self._depth -= 1
            if premise.proof is None or goal.key in premise.proof.costs:
                raise OutOfReach
            costs.update(premise.proof.costs)
            return proofs.setdefault(term, premise.proof)

        self.left -= 1
        try:
            formula = _up_to_a_zero(way.formula, proved)
            if sum(costs.values()) >= goal.cost:
                return
            value = evaluate(formula, look_up=lambda term: proofs[_as_term(term)].value)
        except (OutOfReach, BayesworkError):
            return
        assert not isinstance(value, str)
        shown = {term: self._goal(term)[0] for term in proofs}
        way = replace(
            way,
            formula=with_terms(formula, shown.__getitem__),
            remark=(*way.remark, *_on_cutting(way.formula, formula), *_on_reducing(shown)),
            roles=tuple((role, shown[term]) for role, term in way.roles if term in shown),
        )
        premises = {shown[term]: proof for term, proof in proofs.items()}
        goal.proof = Proof(goal.term, rule, way, premises, value, costs)
        goal.cost = goal.proof.cost


def _new_goal(term: Measure, key: Hashable, theory: Theory) -> _Goal:
    term = theory.world.simplest(term)
    if (finding := theory.world.found.get(key)) is None:
        return _Goal(term, key, theory.world, theory.rules)
    proof = Proof(term, CITED, Way(finding.spelt), {}, number(finding.spelt), {key: CITED.cost})
    return _Goal(term, key, theory.world, (), proof=proof, cost=CITED.cost)


def _as_term(part: Expr) -> Measure:
    assert isinstance(part, Measure), "a formula holds no variables"
    return part


def _up_to_a_zero(formula: Expr, proved: Callable[[Measure], Proof]) -> Expr:
    """Prove each premise. A product stops at a 0, past which its conditionals are undefined."""
    match formula:
        case Apply("+", terms):
            return plus(_up_to_a_zero(term, proved) for term in terms)
        case Apply("*", factors):
            for place, factor in enumerate(factors, 1):
                values = [proved(term).value for term in measures_in(factor)]
                conditional = any(
                    factor.arguments[0] in later.evidence.given
                    for later in factors[place:]
                    if isinstance(factor, Measure) and isinstance(later, Measure)
                )
                if conditional and values == [0]:
                    return times(*factors[:place])
        case _:
            for term in measures_in(formula):
                proved(term)
    return formula


def _on_cutting(whole: Expr, cut: Expr) -> Remark:
    return () if whole == cut else (" A factor of 0 ends a product.",)


def _on_reducing(shown: dict[Measure, Measure]) -> Remark:
    for term, reduced in shown.items():
        if remark := on_independence(term, reduced):
            return (" ", *remark)
    return ()


def on_independence(term: Measure, reduced: Measure) -> Remark:
    """Why part of a term's context was dropped."""
    kept = reduced.evidence.given
    kept_variables = set(refs_in(*kept))
    dropped = [
        event for event in term.evidence.given if not kept_variables.issuperset(refs_in(event))
    ]
    if not dropped:
        return ()
    opening: Remark = ("Given ", conjunction(*kept), ", ") if kept else ("Here ",)
    return (*opening, term.arguments[0], " is independent of ", conjunction(*dropped), ".")
