"""Sums, counts and extremes over repeats, with those that nothing else reads pooled into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bayeswork.engine.continuous import functions as fn
from bayeswork.engine.continuous.cases import Case
from bayeswork.engine.continuous.draws import Draw, named_draw, one_draw, selected
from bayeswork.engine.continuous.integration import Integrator
from bayeswork.engine.continuous.pooled_laws import chance_of, extreme_of, law_of, pooled_law
from bayeswork.engine.continuous.reading import Context, FloorError, listed_values
from bayeswork.engine.continuous.terms import ENDLESS, ONE, ZERO, Term, Unknown, added, as_term
from bayeswork.engine.continuous.values import is_whole, possible_values
from bayeswork.engine.story.indices import checked_index, no_repeat
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Aggregate,
    AggregateName,
    Index,
    Ref,
    of_nothing,
    position,
    walk,
)
from bayeswork.model.laws import Density, expressions_in, is_derived
from bayeswork.model.problem import Variable

if TYPE_CHECKING:
    from bayeswork.engine.continuous.grounding import Ground

# Fewer repeats than this are kept one by one.
_FEWEST_POOLED = 4


class OverlapError(Exception):
    """Repeats that were pooled are needed on their own: one of them, or with no index all."""

    def __init__(self, name: str, index: int | None) -> None:
        self.repeat = (name, index)


@dataclass(frozen=True, slots=True)
class Repeats:
    """Those of a span that are not left out."""

    span: range
    left_out: frozenset[int] = frozenset()

    def __contains__(self, index: int) -> bool:
        return index in self.span and index not in self.left_out

    def __len__(self) -> int:
        return len(self.span) - len(self.left_out)

    def overlaps(self, other: "Repeats") -> bool:
        shared = range(max(self.span.start, other.span.start), min(self.span.stop, other.span.stop))
        return any(index in self and index in other for index in shared)


@dataclass(frozen=True, slots=True)
class Pool:
    """The sum, min or max of `body` over `count` repeats of a variable, which are among these."""

    name: str
    how: str
    body: Term
    count: Term
    repeats: Repeats


def aggregate(ground: "Ground", expr: Aggregate, context: Context) -> Term:
    first, last = (ground.reader.term(end, context) for end in (expr.first, expr.last))
    if expr.name in ("mean", "min", "max"):
        if fn.above(first, last) is ONE:
            raise of_nothing(expr)
        ground.reader.fail_where(fn.above(first, last), context, of_nothing(expr))
    is_endless = first is ONE and is_whole(last) and possible_values(last) is None
    found = _over_endless(ground, expr, last, context) if is_endless else None
    if found is None:
        found = _over_listed(ground, expr, first, last, context)
    return found / (last - first + 1) if expr.name == "mean" else found


def _over_endless(ground: "Ground", expr: Aggregate, last: Term, context: Context) -> Term | None:
    """A sum or count over as many repeats as an endless count says."""
    variable, every = _repeated_in(ground, expr, context), Repeats(range(limits.REPEATS + 1))
    if (
        variable is None
        or expr.name not in ("sum", "count", "mean")
        or ground.read_singly(variable.name)
    ):
        return None
    repeat, ref = variable.repeat, Ref(variable.name, variable.kind, place=expr.place)
    checked_index(variable, ref, 1)
    if repeat and repeat.last is not None:
        overrun = no_repeat(repeat, ref, repeat.last + 1)
        ground.reader.fail_where(fn.above(last, as_term(repeat.last)), context, overrun)
    total = _pooled(ground, expr, variable, fn.greatest(last, ONE), every, context)
    return total and fn.choose(fn.above(last, ZERO), total, ZERO)


def _over_listed(
    ground: "Ground", expr: Aggregate, first: Term, last: Term, context: Context
) -> Term:
    starts, ends = listed_values(first, expr.first), listed_values(last, expr.last)
    whole = range(position(starts[0], expr), position(ends[-1], expr) + 1)
    span: Sequence[int] = whole
    pairs: list[tuple[Term, Term]] = []
    if len(starts) == len(ends) == 1 and (variable := _repeated_in(ground, expr, context)):
        free = Repeats(
            whole, frozenset(at for at in ground.read_singly(variable.name) if at in whole)
        )
        if len(free) >= _FEWEST_POOLED:
            for end in (span[0], span[-1]):
                checked_index(variable, Ref(variable.name, variable.kind, place=expr.place), end)
            if total := _pooled(ground, expr, variable, as_term(len(free)), free, context):
                span, pairs = sorted(free.left_out), [(ONE, total)]
    if len(span) > limits.CONTINUOUS_REPEATS:
        cause = f"this needs more than {limits.CONTINUOUS_REPEATS:,} continuous repeats one by one"
        raise BayesworkError("limit", cause, expr.place, "ask about fewer of them")
    for at in span:
        event = fn.between(as_term(at), first, last)
        inside = context.at(expr.index, at).where(event)
        try:
            pairs.append((event, ground.reader.term(expr.body, inside)))
        except BayesworkError as error:
            # Random ends are listed generously, so a missing repeat may never be reached.
            if error.kind != "name" or event is ONE:
                raise
            ground.reader.fail_where(ONE, inside, error)
    return _gathered(expr.name, pairs)


def _gathered(name: AggregateName, pairs: Sequence[tuple[Term, Term]]) -> Term:
    """An aggregate of the terms whose event holds. A mean is left as a sum."""
    match name:
        case "any":
            return fn.either(*(fn.both(*pair) for pair in pairs))
        case "all":
            return fn.both(*(fn.either(fn.negated(event), term) for event, term in pairs))
        case "min" | "max":
            counted, extreme = selected(pairs), fn.least if name == "min" else fn.greatest
            return extreme(*(fn.choose(event, term, counted) for event, term in pairs))
        case "distinct":
            repeated = (
                fn.either(
                    *(fn.both(earlier, fn.equal(term, other)) for earlier, other in pairs[:k])
                )
                for k, (_, term) in enumerate(pairs)
            )
            return added(
                fn.both(e, fn.negated(r)) for (e, _), r in zip(pairs, repeated, strict=True)
            )
    return added(fn.choose(event, term, ZERO) for event, term in pairs)


def _repeated_in(ground: "Ground", expr: Aggregate, context: Context) -> Variable | None:
    """The one variable whose like and independent repeats an aggregate runs over."""
    running, parts = Index(expr.index), list(walk(expr.body))
    refs = [part for part in parts if isinstance(part, Ref) and part.index == running]
    names = {ref.name for ref in refs}
    uses = sum(isinstance(part, Ref) and part.name in names for part in parts)
    if context.columns or len(names) != 1 or not len(refs) == uses == parts.count(running):
        return None
    variable = ground.setting.variables[refs[0].name]
    law, repeat = variable.law, variable.repeat
    assert repeat is not None
    if (
        is_derived(law)
        or isinstance(law, Density)
        or Index(repeat.index) in walk(*expressions_in(law))
    ):
        return None
    is_kept_apart = (variable.name, None) in ground.apart
    return variable if variable.name in ground.discrete.beyond and not is_kept_apart else None


def _pooled(
    ground: "Ground",
    expr: Aggregate,
    variable: Variable,
    count: Term,
    repeats: Repeats,
    context: Context,
) -> Term | None:
    """One term for the aggregate over some repeats, if its law is known."""
    name, draw = variable.name, one_draw(ground.options(variable, 0))
    if draw is None:
        return None
    x = draw.range.named(f"{name}[any]")
    try:
        body = ground.reader.term(expr.body, replace(context, bound={**context.bound, name: x}))
    except FloorError:
        raise OverlapError(name, None) from None
    if any(x in fault.case.parameters for fault in ground.faults):
        raise OverlapError(name, None)
    how = expr.name if expr.name in ("min", "max", "distinct") else "sum"
    pool = Pool(name, how, body, count, repeats)
    if pool not in ground.pools:
        law = _given_others(ground, pool, draw, x)
        if law is None:
            return None
        ground.pools[pool] = ground.drawn(law, f"{name}[{how} {len(ground.pools)}]")
    total = ground.pools[pool]
    return {"any": fn.above(total, ZERO), "all": fn.equal(total, count)}.get(expr.name, total)


def _given_others(ground: "Ground", pool: Pool, draw: Draw, x: Unknown) -> Draw | None:
    """The law of a pool, given any over the same repeats: the other extreme, or other counts."""
    integrator = ground.setting.integrator
    law = pooled_law(pool.how, pool.body, draw, x, pool.count, integrator)
    shared = [
        other
        for other in ground.pools
        if other.name == pool.name and other.repeats.overlaps(pool.repeats)
    ]
    if law is None or not shared:
        return law
    if _are_exclusive_counts(pool, shared, draw.of(x), integrator):
        none_of_them = (fn.negated(other.body) for other in shared)
        hit, left = (
            chance_of(draw.of(x).where(*e), integrator) for e in ([pool.body], none_of_them)
        )
        return named_draw(
            "binomial", pool.count - added(map(ground.pools.__getitem__, shared)), hit / left
        )
    opposite = {"min": "max", "max": "min"}.get(pool.how)
    if opposite is None or shared != [replace(pool, how=opposite)]:
        raise OverlapError(pool.name, None)
    known = ground.pools[shared[0]]
    each = law_of(pool.body, draw, x, integrator)
    assert each is not None
    others, _ = each.cut(
        *((known, ENDLESS) if opposite == "min" else (-ENDLESS, known)), integrator
    )
    return extreme_of(others, pool.count - 1, pool.how == "max", integrator)


def _are_exclusive_counts(
    pool: Pool, others: list[Pool], one: Case, integrator: Integrator
) -> bool:
    return all(
        replace(other, body=pool.body) == pool
        and fn.is_event(other.body)
        and fn.is_event(pool.body)
        and not integrator.integral(one.where(pool.body, other.body))
        for other in others
    )
