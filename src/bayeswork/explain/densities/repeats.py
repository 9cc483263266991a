"""The law of one draw, or of a total of like draws, given their parents."""

from dataclasses import replace

from bayeswork.explain.densities.laws import height, written
from bayeswork.explain.sheet import Sheet
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Index,
    Literal,
    Ref,
    has_index,
    is_constant,
    number,
    refs_in,
    rewrite,
    with_index,
)
from bayeswork.model.families.formulas import filled
from bayeswork.model.laws import Certain, Family
from bayeswork.model.numbers import is_finite


def defined(sheet: Sheet, expr: Expr) -> Expr:
    """The expression with its formula in place of each plainly derived variable."""

    def change(part: Expr) -> Expr | None:
        if isinstance(part, Ref) and not part.index:
            law = sheet.problem.variables[part.name].law
            return defined(sheet, law.value) if isinstance(law, Certain) else None
        return None

    return rewrite(expr, change)


def like_draws(sheet: Sheet, gathered: Aggregate) -> Family | None:
    """The one named law of the repeats in an aggregate, if it reads just one at each turn."""
    refs = refs_in(gathered.body)
    if len(refs) != 1 or (ref := refs[0]).index != Index(gathered.index):
        return None
    law = sheet.problem.variables[ref.name].law
    body = rewrite(gathered.body, lambda part: Literal(0) if part == ref else None)
    if not isinstance(law, Family) or not is_constant(body):
        return None
    return None if has_index(*law.arguments) else law


def size_of(gathered: Aggregate) -> Literal | None:
    if not (is_constant(gathered.first) and is_constant(gathered.last)):
        return None
    return Literal(number(gathered.last) - number(gathered.first) + 1)


def law_given_parents(sheet: Sheet, subject: Expr) -> Family | None:
    match subject:
        case Ref(name, _, index):
            law, repeat = sheet.problem.variables[name].law, sheet.problem.variables[name].repeat
            if not isinstance(law, Family) or not (repeat and index):
                return law if isinstance(law, Family) else None
            arguments = tuple(with_index(each, repeat.index, index) for each in law.arguments)
            return replace(law, arguments=arguments) if is_constant(index) else None
        case Aggregate("sum" | "mean" as how, body=Ref()):
            each, n = like_draws(sheet, subject), size_of(subject)
            if each and n and how == "mean" and each.name == "normal":
                mean, sd = each.arguments
                return Family("normal", (mean, written("sd / sqrt(n)", sd=sd, n=n)))
            if each and n and how == "sum" and (total := each.declared.sum_of_draws):
                values = each.declared.by_name(each.arguments) | {"count": n}
                return Family(total.operator, tuple(filled(a, values) for a in total.operands))
    return None


def chance_of_all(sheet: Sheet, every: Aggregate) -> Expr | None:
    """The chance that each of some like draws lies in one range, as a formula."""
    law, n = like_draws(sheet, every), size_of(every)
    match every.body:
        case Apply(_, (Ref(), *ends)) if law and n and all(map(is_constant, ends)):
            each = weight_of(every.body, law)
            return each and Apply("^", (each, n))
    return None


def weight_of(event: Expr, law: Family) -> Expr | None:
    """The density of a reading of a draw from this law, or the chance of a range, as a formula."""
    match event:
        case Apply("=", (_, value)):
            return height(law, value)
        case Apply(">" | ">=", (_, low)):
            return _above(law, low)
        case Apply("<" | "<=", (_, high)) if tail := _above(law, high):
            return _between(Literal(1), tail)
        case Apply("between", (_, low, high)):
            first, last = _above(law, low), _above(law, high)
            return first and last and _between(first, last)
    return None


def _above(law: Family, end: Expr) -> Expr | None:
    family, values = law.declared, law.declared.by_name(law.arguments)
    if not is_finite(number(end)):
        return None
    if law.name == "normal":
        return written("1 - Φ((x - mean) / sd)", x=end, **values)
    is_one_formula = family.above and not family.sharp
    is_inside = is_one_formula and (family.support[0] == "-inf" or number(end) >= 0)
    return written(family.above, x=end, **values) if is_inside else None


def _between(first: Expr, last: Expr) -> Expr:
    """One upper tail less another, where each may be 1 less a lower tail."""
    match first, last:
        case Literal(1), Apply("-", (Literal(1), below)):
            return below
        case Apply("-", (Literal(1), lower)), Apply("-", (Literal(1), upper)):
            return Apply("-", (upper, lower))
    return Apply("-", (first, last))
