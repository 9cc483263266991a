"""Where the density of one quantity comes from."""

from bayeswork.answers import densities
from bayeswork.answers.reach import reached
from bayeswork.explain import terms
from bayeswork.explain.densities.data import Data
from bayeswork.explain.densities.laws import height, in_symbols_and_numbers, variance_of, written
from bayeswork.explain.densities.posteriors import (
    BRACKETS,
    DATA,
    asked,
    causes_of,
    density_math,
    given,
    is_root,
    joint_math,
    name_posterior,
    named_law,
    names_math,
    over_all,
    times,
)
from bayeswork.explain.densities.repeats import defined, like_draws, size_of
from bayeswork.explain.notation import Call, Fenced, Infix, Math, Over
from bayeswork.explain.proofs.rules import Remark
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Step
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Index,
    Literal,
    Ref,
    has_index,
    is_constant,
    number,
    refs_in,
    rewrite,
    walk,
    with_index,
)
from bayeswork.model.laws import (
    Certain,
    Density,
    Family,
    Listed,
    expressions_in,
    is_continuous,
    is_derived,
)
from bayeswork.model.numbers import Number

_WORDS = {"E": "mean", "Var": "variance", "SD": "standard deviation", "mode": "mode"}


def has_density(sheet: Sheet, subject: Expr, evidence: Evidence) -> bool:
    """Whether it is continuous, with no point masses."""
    is_spread = densities.is_continuous(sheet.solver, subject, evidence)
    return is_spread and not densities.marginal(sheet.solver, subject, evidence).point_mass


def introduce(sheet: Sheet, subject: Expr, evidence: Evidence) -> None:
    """Say once how a continuous subject's density is found, unless that is its own law."""
    key = ("marginal", subject, evidence.observations)
    if key in sheet.shown or (is_root(sheet, subject) and not evidence):
        return
    sheet.shown.add(key)
    if isinstance(subject, Ref) and not is_derived(sheet.problem.variables[subject.name].law):
        if ("named", subject, evidence.observations) not in sheet.shown:
            _integrate_out(sheet, subject, evidence)
    elif has_density(sheet, subject, evidence) and (
        evidence or not (_add_normals(sheet, subject) or _extreme(sheet, subject))
    ):
        follows = " follows from those of its parts, by a change of variables."
        sheet.say("change of variables", "The density of ", subject, follows)
    name_posterior(sheet, subject, NO_EVIDENCE, evidence)


def by_formula(sheet: Sheet, name: str, subject: Expr, evidence: Evidence, value: Number) -> bool:
    """Write the formula of the subject's family if it has one, and say whether it has."""
    law = named_law(sheet, subject, evidence)
    if not isinstance(law, Family) or (formula := densities.formula_for(law, name)) is None:
        return False
    symbols, numbers = in_symbols_and_numbers(formula, law)
    if number(numbers) != value:
        return False
    introduce(sheet, subject, evidence)
    title = (f"The {_WORDS[name]} of the {law.declared.title} distribution",)
    sheet.calculate(_WORDS[name], title, asked(sheet, name, [subject], evidence), symbols, numbers)
    return True


def _integrate_out(sheet: Sheet, subject: Ref, evidence: Evidence) -> None:
    x, data = sheet.math(subject), Data(sheet, evidence)
    variable = sheet.problem.variables[subject.name]
    is_unknown = variable in data.unknowns
    causes = data.unknowns if is_unknown else causes_of(sheet, [subject], evidence)
    others, left = [cause for cause in causes if cause != variable], density_math(x, evidence)
    if not has_density(sheet, subject, evidence) and data.readings:
        return
    if data.is_tied(others or [variable]):
        title = ("A conditional density is the joint density over that of the data",)
        sheet.add(Step("marginal", title, left, Over(Call("f", (x, DATA)), Call("f", (DATA,)))))
    elif others:
        names = names_math(others)
        body = density_math(Infix(",", (x, names)), evidence)
        if not is_unknown and not isinstance(variable.law, Density):
            known = [DATA] * data.bears_on(subject, others)
            body = times(Call("f", (given(x, names, *known),)), joint_math(others, evidence))
        title = ("Integrate the other unknowns out",)
        sheet.add(Step("marginal", title, left, over_all(others, body)))


def _add_normals(sheet: Sheet, subject: Expr) -> bool:
    """Write the variance of a weighted sum of independent normals, and say if this is one."""
    law, variables = named_law(sheet, subject, NO_EVIDENCE), sheet.problem.variables
    if isinstance(subject, Ref) and isinstance(derived := variables[subject.name].law, Certain):
        subject = derived.value
    refs = refs_in(subject)
    laws = [named_law(sheet, ref, NO_EVIDENCE) if is_root(sheet, ref) else None for ref in refs]
    bells = [each for each in (law, *laws) if isinstance(each, Family) and each.name == "normal"]
    if len(bells) <= len(refs):
        return False
    wanted, *variances = (spelt_out(variance_of(bell.arguments[1])) for bell in bells)
    title = (
        "Independent normals add to a normal. Their variances add, each times its weight squared"
    )
    match subject:
        case Aggregate("sum" | "mean" as name, _, first, last, Ref()):
            n = Literal(number(last) - number(first) + 1)
            numbers = terms.times(n, *variances) if name == "sum" else terms.over(variances[0], n)
            if name == "mean":
                title = "The mean of n independent normals is normal, with their variance over n"
        case _ if not any(isinstance(part, Aggregate) for part in walk(subject)):
            numbers = terms.plus(
                _weighted(subject, *pair) for pair in zip(refs, variances, strict=True)
            )
        case _:
            return False
    if is_right := number(numbers) == number(wanted):
        sheet.calculate(
            "sum of normals", (title,), Call("Var", (sheet.math(subject),)), None, numbers
        )
    return is_right


def fixed_draws(sheet: Sheet, subject: Expr, *names: str) -> tuple[Aggregate, Expr] | None:
    """An aggregate by one of these names of draws from a fixed law, and its first term."""
    gathered = defined(sheet, subject)
    if not isinstance(gathered, Aggregate) or gathered.name not in names:
        return None
    law = like_draws(sheet, gathered)
    if not law or not all(map(is_constant, law.arguments)):
        return None
    return gathered, with_index(gathered.body, gathered.index, gathered.first)


def _extreme(sheet: Sheet, subject: Expr) -> bool:
    """Write the distribution of the greatest or least of like draws, and say if this is one."""
    found = fixed_draws(sheet, subject, "min", "max")
    if not found or not (n := size_of(found[0])):
        return False
    (gathered, first), t = found, Index("t" if "t" not in sheet.problem.variables else "s")
    sign, way, title = "<=", "", "The greatest is at most "
    if gathered.name == "min":
        sign, way, title = ">", "minus ", "The least is above "
    whole, each = (terms.chance([Apply(sign, (side, t))]) for side in (subject, first))
    law, formula = like_draws(sheet, gathered), None
    if law and isinstance(first, Ref) and law.declared.above and not law.declared.sharp:
        tail = written(law.declared.above, x=t, **law.declared.by_name(law.arguments))
        formula = sheet.math(Apply("^", (tail if way else terms.minus(terms.ONE, tail), n)))
    line = sheet.math(Apply("=", (whole, Apply("^", (each, n)))))
    words = sheet.words((title, t, " just when every draw is, and they are independent"))
    remark = sheet.words(("For ", t, f" within the range, the density is {way}the slope of this."))
    sheet.add(Step("extreme", words, line, formula, remark=remark))
    return True


def _weighted(line: Expr, ref: Ref, variance: Expr) -> Expr:
    """A variance times the square of its variable's weight in a straight line."""

    def height(at: int) -> Number:
        return number(
            rewrite(line, lambda e: Literal(at * (e == ref)) if isinstance(e, Ref) else None)
        )

    weight = height(1) - height(0)
    return (
        variance if weight in (1, -1) else terms.times(terms.raised(Literal(weight), 2), variance)
    )


def averaged(
    sheet: Sheet, name: str, subject: Expr, body: Math, evidence: Evidence
) -> tuple[Math | None, Remark]:
    """A probability or a mean as an average over the unknowns behind its subject.

    Of a draw yet to be seen it is the average of that same measure given the draw's parents.
    There is no such line where an exact reading leaves the unknowns with no joint density.
    """
    data, causes = Data(sheet, evidence), causes_of(sheet, [subject], evidence)
    laws = (expr for cause in causes for expr in expressions_in(cause.law))
    parents = {parent for parent, _ in data.draws_in(laws)}
    outer = [cause for cause in causes if cause.name in parents or cause in data.unknowns]
    read = {each for each, _ in data.draws_in([subject]) if not data.is_all_seen(each)}
    remark: Remark = ()
    if outer and read.difference(each.name for each in outer):
        known = [DATA] * data.bears_on(subject, outer)
        chance = chance_given_parents(sheet, subject) if name == "P" and not known else None
        body = (
            sheet.math(chance) if chance else Call(name, (given(body, names_math(outer), *known),))
        )
    elif name == "P":
        body, remark = Fenced(body, "[]"), (BRACKETS,)
    over = outer or [each for each in reached(sheet.problem, subject) if each.name in read]
    if not over or data.is_tied(over):
        return None, ()
    return over_all(over, times(body, joint_math(over, evidence))), remark


def chance_given_parents(sheet: Sheet, event: Expr) -> Expr | None:
    """The formula for the chance of one value of a draw, given its parents."""
    match event:
        case Ref(name):
            value: Expr = terms.ONE
        case Apply("not", (Ref(name),)):
            value = terms.ZERO
        case Apply("=", (Ref(name), value)) if is_constant(value):
            pass
        case _:
            return None
    law = sheet.problem.variables[name].law
    if is_continuous(law) or has_index(*expressions_in(law)):
        return None
    if isinstance(law, Listed) and law.style == "shares":
        shares = dict(law.entries)
        stated = (share for share in shares.values() if share)
        return (shares[value] or terms.minus(terms.ONE, *stated)) if value in shares else None
    return height(law, value)
