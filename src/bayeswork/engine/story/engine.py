"""The engine's calls on a discrete story, cutting endless variables as far out as each needs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import localcontext

from bayeswork.engine.calls import Source, Split
from bayeswork.engine.story.budget import Budget, price_of, priced, spend
from bayeswork.engine.story.cuts import Cut
from bayeswork.engine.story.findings import Findings, findings_in
from bayeswork.engine.story.lowering import Reused
from bayeswork.engine.story.lumps import TOO_FAINT, UndecidedError
from bayeswork.engine.story.outcomes import (
    Outcome,
    blurred_by,
    central,
    estimated,
    has_digits,
    is_next_to_nothing,
    keeps_growing,
    reaching,
)
from bayeswork.engine.story.query import Query
from bayeswork.engine.story.shapes import summands
from bayeswork.engine.story.tables import Row
from bayeswork.engine.story.validation import validate
from bayeswork.engine.story.weights import State, summed
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Evidence, Expr, Literal, kind_of
from bayeswork.model.numbers import PRECISE, Number, Real, ratio
from bayeswork.model.operations import as_number, operate
from bayeswork.model.problem import Problem
from bayeswork.model.spelling import spell

_CUTS = [2**power for power in range(4, 18)]
_UNLISTED = ratio(1, 10**12)
_NEGLIGIBLE = ratio(1, 10**20)
_SEARCHED_FAR = 512
_LISTED_FOR_QUANTILES = 1024
_GOOD_DIGITS, _USABLE_DIGITS = 13, 7
_NEVER_SETTLES = 4096
_COSTLY_CUT = 20_000
_DIVISION_STEPS = 3


class StoryEngine:
    """A story's joint distribution; `source` gives that of the variables it builds on."""

    def __init__(self, problem: Problem, source: Source | None = None) -> None:
        self._variables, self._source = problem.variables, source
        self._reused = Reused()

    def validate(self) -> None:
        with localcontext(PRECISE):
            validate(self._variables, self._source, self._reused)

    def split(self, subjects: Sequence[Expr], evidence: Evidence) -> Split:
        few_values = all(kind_of(subject) != "number" for subject in subjects)
        is_event = [kind_of(subject) for subject in subjects] == ["truth"]
        for cut, outcome in self._outcomes(subjects, evidence):
            listed, tail, total = outcome.listed, outcome.tail, outcome.total
            with Budget.of_query():
                # Each weight is yet to be divided by the total.
                spend(len(listed) * (_DIVISION_STEPS + price_of(total)))
            if not outcome.doubt and (not tail or tail <= _UNLISTED * total):
                return Split(listed, outcome.scale, tail + outcome.blur)
            least = min(listed.values(), default=0) if few_values else total
            if is_event and len(listed) == 1 and cut < _SEARCHED_FAR:
                continue
            if listed and outcome.is_within(_NEGLIGIBLE, least) and tail <= _UNLISTED * total:
                blurred, blur = blurred_by(listed, outcome.doubt)
                return Split(blurred, outcome.scale, tail + blur + outcome.blur)
        raise _too_far_out()

    def splits_in_turn(self, subjects: Sequence[Expr], evidence: Evidence) -> dict[int, Split]:
        """By count, the split on the first so many observations, for those that one sweep gives."""
        query, splits = self._query(subjects, Findings(weights=list(evidence.weights))), {}
        with suppress(BayesworkError), localcontext(PRECISE), Budget.of_question():
            for count, swept in query.swept_in_steps(Cut(_CUTS[0])).items():
                outcome = Outcome(_as_kinds(swept.weights, subjects), swept.scale, 0)
                if not (swept.errors or outcome.tail):
                    splits[count] = Split(outcome.weights, outcome.scale)
        return splits

    def mean(self, subject: Expr, evidence: Evidence) -> Number | None:
        try:
            return self._moment(subject, evidence, 1)
        except BayesworkError as error:
            if error.kind != "limit" or len(parts := summands(subject, self._variables)) < 2:
                raise
        # The parts of a sum may each be simple, however they depend on one another.
        with Budget.of_query():
            means: list[State] = priced(lambda part: self.mean(part, evidence), parts)
        return None if None in means else as_number(operate("+", *means))

    def variance(self, subject: Expr, evidence: Evidence) -> Number | None:
        return self._moment(subject, evidence, 2)

    def _moment(self, subject: Expr, evidence: Evidence, order: int) -> Number | None:
        estimates: list[Real] = []
        try:
            for cut, outcome in self._outcomes([subject], evidence, for_moment=True):
                if not outcome.doubt:
                    with suppress(UndecidedError):
                        return central(outcome.weights, order) if outcome.weights else None
                if cut and outcome.listed:
                    estimates.append(estimated(outcome, order, estimates))
                    if has_digits(estimates[-1], outcome, order, _GOOD_DIGITS):
                        return estimates[-1]
                    if cut >= _NEVER_SETTLES and keeps_growing(estimates, outcome):
                        raise _infinite(subject, order)
        except BayesworkError as error:
            usable = estimates and has_digits(estimates[-1], outcome, order, _USABLE_DIGITS)
            if error.kind == "limit" and usable:
                return estimates[-1]
            raise
        raise _too_far_out()

    def quantile(self, subject: Expr, level: Number, evidence: Evidence) -> Number | None:
        try:
            for _, outcome in self._outcomes([subject], evidence, _LISTED_FOR_QUANTILES):
                if not outcome.weights and not outcome.doubt:
                    return None
                settled = outcome.is_within(_NEGLIGIBLE, min(level, 1 - level) * outcome.total)
                if settled and (found := reaching(outcome.weights, level)) is not None:
                    return found
        except BayesworkError as error:
            if error.kind != "limit":
                raise
        return self._bisected(subject, level, evidence)

    def _bisected(self, subject: Expr, level: Number, evidence: Evidence) -> Number | None:
        """A whole-number quantile among too many values to list, from the tails' closed forms."""

        def reaches(comparison: str, value: int) -> bool:
            event = Apply(comparison, (subject, Literal(value)))
            return self.split([event], evidence).probability((True,)) >= level

        if level in (0, 1):
            cause = f"the values of {spell(subject)} have no end that can be found"
            raise BayesworkError("model", cause, mend="ask for a level between 0% and 100%")
        if not self.split([], evidence).weights:
            return None
        low, high = -1, 1
        while reaches("<=", low):
            low *= 2
        while not reaches("<=", high):
            high *= 2
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if reaches("<=", middle) else (middle, high)
        if reaches("<", high):
            raise _too_far_out()
        return high

    def _query(self, subjects: Sequence[Expr], findings: Findings) -> Query:
        return Query(self._variables, self._source, self._reused, subjects, findings)

    def _outcomes(
        self,
        subjects: Sequence[Expr],
        evidence: Evidence,
        farthest: int = _CUTS[-1],
        for_moment: bool = False,
    ) -> Iterator[tuple[int, Outcome]]:
        """The outcome at each cut in turn; for a moment, first one all in lumps, as cut 0."""
        query = self._query(subjects, findings_in(evidence, self._variables))
        if for_moment:
            with suppress(UndecidedError):
                in_lumps = Cut(_CUTS[0], for_moment=True, lumps_all=True)
                yield 0, self._outcome(query, in_lumps, Budget.of_query())
        budget, costs = Budget.of_query(), []
        for cut in _CUTS[: _CUTS.index(farthest) + 1]:
            before = budget.spent
            yield cut, (outcome := self._outcome(query, Cut(cut, for_moment), budget))
            if cut >= _NEVER_SETTLES and not outcome.weights and is_next_to_nothing(outcome):
                return
            costs.append(budget.spent - before)
            if len(costs) > 1 and costs[-1] > _COSTLY_CUT and cut < farthest == _CUTS[-1]:
                last = _last_affordable(cut, farthest, costs[-1], costs[-1] / costs[-2])
                if self._stays_open(query, last, outcome, for_moment):
                    return

    def _stays_open(self, query: Query, cut: int, so_far: Outcome, for_moment: bool) -> bool:
        """Whether the values past a cut are too likely, and too unlike, to leave them unlisted."""
        try:
            past = self._outcome(query, Cut(cut, for_moment, only_past=True), Budget(_COSTLY_CUT))
        except BayesworkError:
            return False
        left_open = ratio(
            past.doubt + (past.tail_without_mean if for_moment else past.tail), past.scale
        )
        seen_so_far = so_far.total + so_far.doubt
        return left_open > _UNLISTED * ratio(seen_so_far, so_far.scale)

    def _outcome(self, query: Query, cut: Cut, budget: Budget) -> Outcome:
        with localcontext(PRECISE), budget:
            swept = query.swept(cut)
        for error in swept.errors:
            if isinstance(error, BayesworkError):
                raise error.with_traceback(None)
        faint = swept.errors.get(TOO_FAINT, 0)
        doubt = sum(weight for error, weight in swept.errors.items() if error is not TOO_FAINT)
        outcome = Outcome(_as_kinds(swept.weights, query.subjects), swept.scale, doubt)
        return outcome.blurred(faint) if faint else outcome


def _last_affordable(cut: int, farthest: int, cost: float, growth: float) -> int:
    """The last cut that a query's budget covers, if each costs so many times the one before."""
    while cut < farthest and cost * growth <= limits.QUERY_STEPS:
        cut, cost = 2 * cut, cost * growth
    return cut


def _as_kinds(weights: dict[Row, Number], subjects: Sequence[Expr]) -> dict[Row, Number]:
    """Rows with `true` and 1, which a table takes for equal, each as its subject means it."""
    truths = [kind_of(subject) == "truth" for subject in subjects]
    if not any(truths) and not any(bool in map(type, row) for row in weights):
        return weights

    def meant(row: Row) -> Row:
        pairs = zip(row, truths, strict=True)
        return tuple(
            bool(v) if is_truth else int(v) if isinstance(v, bool) else v for v, is_truth in pairs
        )

    return summed((meant(row), weight) for row, weight in weights.items())


def _infinite(subject: Expr, order: int) -> BayesworkError:
    cause = (
        f"the {'mean' if order == 1 else 'variance'} of {spell(subject)} is infinite or undefined"
    )
    return BayesworkError("model", cause, mend="ask for its median, or cap it with min")


def _too_far_out() -> BayesworkError:
    cause = "the answer depends on values too far out in an endless tail to add up"
    return BayesworkError("limit", cause, mend='cut the variable to a range with "within"')
