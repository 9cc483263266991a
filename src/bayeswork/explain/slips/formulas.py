"""Slips with the formulas of the named distributions."""

from collections.abc import Iterator
from dataclasses import replace

from bayeswork.explain.slips.attempts import Asked, Attempts
from bayeswork.explain.slips.events import comparisons, counted
from bayeswork.explain.slips.mistakes import Mistakes
from bayeswork.explain.terms import ONE, minus, over, plus, replaced, times
from bayeswork.model.expressions import Apply, Expr, Ref, is_constant, names_in
from bayeswork.model.laws import Family, Listed

SLIPS = Mistakes()


def _counts(asked: Asked) -> Iterator[tuple[Expr, Family]]:
    """What the question measures or compares with a number, if its distribution has a name."""
    compared = (subject for _, subject, _ in comparisons(asked.subject))
    for count in (*compared, asked.subject):
        if (law := asked.law_of(count)) and not names_in(*law.arguments):
            yield count, _if_dealt(asked, count, law)


def _if_dealt(asked: Asked, count: Expr, law: Family) -> Family:
    """The hypergeometric law in place of the binomial, for a count of draws that stay out."""
    for name in names_in(*counted(count)):
        variable = asked.problem.variables[name]
        is_dealt = variable.repeat and variable.repeat.replacement == "without"
        if is_dealt and isinstance(variable.law, Listed):
            size = plus(weight or ONE for _, weight in variable.law.entries)
            if is_constant(size):
                draws, share = law.arguments
                return Family("hypergeometric", (size, times(size, share), draws))
    return law


@SLIPS.slip("success-for-failure", 272, of="P E")
def _success_for_failure(asked: Asked) -> Attempts:
    message = "you swapped the chances of success and failure"
    for count, law in _counts(asked):
        match law, count:
            case Family("binomial", (trials, _)), _:
                failures = asked.of(replaced(asked.subject, count, minus(trials, count)))
                yield asked.attempt(failures, message)
            case Family("geometric", (p,)), Ref(name=name):
                other = replace(law, arguments=(minus(ONE, p),))
                changed = asked.with_variables(replace(asked.problem.variables[name], law=other))
                yield asked.attempt(asked.measure, message, problem=changed)


@SLIPS.slip("failures-for-trials", 273, of="P E")
def _failures_for_trials(asked: Asked) -> Attempts:
    for count, law in _counts(asked):
        if law.name == "geometric":
            failures = asked.of(replaced(asked.subject, count, minus(count, ONE)))
            why = " counts the trials, and the success is one of them"
            yield asked.attempt(failures, "you counted only the failures, but ", count, why)


@SLIPS.slip("factor-left-out", 274, of="P")
def _factor_left_out(asked: Asked) -> Attempts:
    for relation, _, k in () if asked.evidence else comparisons(asked.subject):
        for _, law in _counts(asked) if relation == "=" else ():
            for factor, what in _factors(law, k):
                attempt = asked.attempt(over(asked.measure, factor), f"you left out {what}")
                yield replace(attempt, is_written=False)


def _factors(law: Family, k: Expr) -> Iterator[tuple[Expr, str]]:
    """The parts of the formula for the value `k` that are apt to be forgotten."""
    match law:
        case Family("binomial", (n, p)):
            failures = Apply("^", (minus(ONE, p), minus(n, k)))
            yield failures, "the chance that the other trials fail"
            orders = Apply("C", (n, k))
            yield times(orders, failures), "the failures, and the number of orders"
        case Family("hypergeometric", (size, wanted, n)):
            others = Apply("C", (minus(size, wanted), minus(n, k)))
            yield others, "the ways to choose the rest of the draws"
        case Family("geometric", (p,)):
            yield p, "the chance that the last trial succeeds"
        case Family("poisson", (rate,)):
            yield over(ONE, Apply("factorial", (k,))), "the division by the factorial"
            yield Apply("exp", (Apply("neg", (rate,)),)), "the factor exp(−λ)"
