"""The engine's calls on a story with continuous unknowns."""

from collections.abc import Callable, Sequence

from bayeswork.engine.calls import Source, Split
from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous import moments
from bayeswork.engine.continuous.beliefs import Belief, Known
from bayeswork.engine.continuous.cases import is_stepped
from bayeswork.engine.continuous.discrete import DiscretePart
from bayeswork.engine.continuous.grounding import Setting
from bayeswork.engine.continuous.integration import Integrator, quotient
from bayeswork.engine.continuous.marginals import Marginal
from bayeswork.engine.continuous.quadrature import DivergenceError
from bayeswork.engine.continuous.quantiles import quantile
from bayeswork.engine.continuous.switches import switches
from bayeswork.engine.continuous.tables import chances
from bayeswork.engine.continuous.terms import ZERO
from bayeswork.engine.continuous.validation import validate
from bayeswork.engine.story.engine import StoryEngine
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence, Expr, place_of
from bayeswork.model.numbers import Exact, Number, ratio
from bayeswork.model.problem import Problem
from bayeswork.model.spelling import spell

_MOST_REMEMBERED = 64


class ContinuousEngine:
    """With `closed_forms` off, quadrature does every integral, so that each can test the other."""

    def __init__(
        self, problem: Problem, source: Source | None = None, closed_forms: bool = True
    ) -> None:
        discrete = DiscretePart(problem.variables, StoryEngine(problem, source))
        self._setting = Setting(problem.variables, discrete, Integrator(closed_forms))
        self._known: list[tuple[Evidence, Known, dict[Expr, Marginal | None]]] = []

    def validate(self) -> None:
        validate(self._setting)

    def _recalled(self, evidence: Evidence) -> tuple[Known, dict[Expr, Marginal | None]]:
        # A list, since comparing long evidence is far quicker than hashing it.
        for other, known, marginals in reversed(self._known):
            if other == evidence:
                return known, marginals
        self._known.append((evidence, Known(self._setting, evidence), {}))
        del self._known[:-_MOST_REMEMBERED]
        return self._known[-1][1:]

    def known(self, evidence: Evidence) -> Known:
        return self._recalled(evidence)[0]

    def marginal(self, subject: Expr, evidence: Evidence) -> Marginal | None:
        """None, here and below, if the evidence is impossible."""
        known, marginals = self._recalled(evidence)
        if subject not in marginals:
            belief = known.belief([subject])
            marginals[subject] = None if belief is None else Marginal(belief)
        return marginals[subject]

    def split(self, subjects: Sequence[Expr], evidence: Evidence) -> Split:
        belief = self.known(evidence).belief(subjects)
        if belief is None:
            return Split({})
        found, tail = chances(belief, subjects)
        decoded = self._setting.discrete.decoded
        weights = {tuple(map(decoded, codes, subjects)): chance for codes, chance in found.items()}
        return Split(weights, ratio(1, quotient(belief.evidence)), tail)

    def mean(self, subject: Expr, evidence: Evidence) -> Number | None:
        return self._moment(moments.mean, subject, evidence)

    def variance(self, subject: Expr, evidence: Evidence) -> Number | None:
        return self._moment(moments.variance, subject, evidence)

    def _moment(
        self, moment: Callable[[Belief], Number], subject: Expr, evidence: Evidence
    ) -> Number | None:
        marginal = self.marginal(subject, evidence)
        try:
            return None if marginal is None else moment(marginal.belief)
        except DivergenceError:
            cause = f"the {moment.__name__} of {spell(subject)} is infinite or undefined"
            mend = "ask for its median or an interval"
            raise BayesworkError("model", cause, place_of(subject), mend) from None

    def quantile(self, subject: Expr, level: Number, evidence: Evidence) -> Number | None:
        marginal = self.marginal(subject, evidence)
        return None if marginal is None else quantile(marginal, level)

    def switches(self, reading: Expr, payoffs: Sequence[Expr], evidence: Evidence) -> list[Exact]:
        """The readings at which another payoff comes to have the highest mean."""
        belief = self.known(evidence).belief([reading, *payoffs])
        return [] if belief is None else switches(belief)

    def density(self, point: Sequence[tuple[Expr, Expr]], evidence: Evidence) -> Number | None:
        """The joint density of some subjects, each at its value."""
        belief = self.known(evidence).belief([side for pair in point for side in pair])
        if belief is None:
            return None
        gaps = [
            subject - at for subject, at in zip(belief.terms[::2], belief.terms[1::2], strict=True)
        ]
        smooth = [gap for gap in gaps if not is_stepped(gap)]
        event = fn.both(*(fn.equal(gap, ZERO) for gap in gaps if is_stepped(gap)))
        if not smooth or any(belief.weight(fn.both(event, fn.equal(gap, ZERO))) for gap in smooth):
            cause = "this value has a probability of its own, and so no density"
            raise BayesworkError("model", cause, mend="ask for it with P in place of f")
        return belief.mean(event, *smooth)
