"""Rules for means, variances and odds."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from bayeswork.explain.notation import Math
from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.draws import draw_of
from bayeswork.explain.proofs.long_sums import LIKE_THE_REST, MOST_DOTTED, dotted
from bayeswork.explain.proofs.rules import SUMMARY, Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.trials import trials_of
from bayeswork.explain.proofs.world import Events, World, grouped
from bayeswork.explain.symbols import to_math
from bayeswork.explain.terms import (
    MOST_SPELT,
    MOST_TERMS,
    ONE,
    TWO,
    ZERO,
    along,
    chance_under,
    literal,
    minus,
    multiple,
    outcome,
    over,
    path_to,
    plus,
    raised,
    replaced,
    spelt,
    times,
)
from bayeswork.model.expressions import (
    Aggregate,
    Apply,
    Expr,
    Index,
    Literal,
    Measure,
    Ref,
    is_constant,
    kind_of,
    measures_in,
    number,
    parts,
    walk,
)
from bayeswork.model.laws import Family, Ranged
from bayeswork.model.values import Value
from bayeswork.model.wording import series

MOMENTS = Rulebook[World]()
STORY_MOMENTS = Rulebook[Story]()
_NAMES = {"E": "Mean", "Var": "Variance"}
_WEIGHTED = "Expectation: each value times its probability"
_INSTEAD_OF_LINEARITY = 60
_ZEROS = "Values of 0 add nothing, and are left out."


def _of(term: Measure, subject: Expr) -> Expr:
    """The same moment of another subject."""
    if is_constant(subject):
        return subject if term.name == "E" else ZERO
    return Measure(term.name, (subject,), term.evidence)


@MOMENTS.rule("odds", "Odds: for over against", 10, of="odds")
def _odds(term: Measure, world: World) -> Iterator[Way]:
    probability = chance_under(term.arguments, term.evidence)
    yield Way(over(probability, minus(ONE, probability)))


@MOMENTS.rule("standard deviation", "Standard deviation", 10, of="SD")
def _deviation(term: Measure, world: World) -> Iterator[Way]:
    yield Way(Apply("sqrt", (Measure("Var", term.arguments, term.evidence),)))


@MOMENTS.rule("expectation", "An event counts as 1 or 0", 2, of="E", quiet=True, final=True)
def _indicator(term: Measure, world: World) -> Iterator[Way]:
    if kind_of(term.arguments[0]) == "truth":
        yield Way(chance_under(term.arguments, term.evidence))


@MOMENTS.rule("variance", "Variance of an event, which counts as 1 or 0", 9, of="Var", final=True)
def _indicator_variance(term: Measure, world: World) -> Iterator[Way]:
    if kind_of(term.arguments[0]) == "truth":
        probability = chance_under(term.arguments, term.evidence)
        yield Way(times(probability, minus(ONE, probability)))


@MOMENTS.rule("variance", "Variance: the mean square less the squared mean", 12, of="Var")
def _variance(term: Measure, world: World) -> Iterator[Way]:
    square = Measure("E", (raised(term.arguments[0], 2),), term.evidence)
    yield Way(minus(square, raised(Measure("E", term.arguments, term.evidence), 2)))


def _weighed_by(whole: Expr) -> list[Expr]:
    """What a mean might be summed over: its one variable, what it is the square of, or itself."""
    variables = _variables_in(whole)
    squared = whole.operands[:1] if isinstance(whole, Apply) and whole.operator == "^" else ()
    subjects = dict.fromkeys((*(variables if len(variables) == 1 else ()), *squared, whole))
    return [subject for subject in subjects if is_constant(replaced(whole, subject, ONE))]


def _variables_in(expr: Expr) -> list[Expr]:
    if isinstance(expr, Ref | Aggregate):
        return [expr]
    return list(dict.fromkeys(found for part in parts(expr) for found in _variables_in(part)))


def _amount(whole: Expr, subjects: Sequence[Expr], values: Sequence[Value]) -> Expr:
    """What is averaged, in one case. A power is left to be seen, and all else is worked out."""
    amount = whole
    for subject, value in zip(subjects, values, strict=True):
        amount = replaced(
            amount, subject, literal(int(value) if isinstance(value, bool) else value)
        )
    match amount:
        case Apply("^", (base, exponent)):
            return Apply("^", (spelt(number(base)), exponent))
    return spelt(number(amount))


def _in_symbols(term: Measure, subject: Expr, world: World) -> Math:
    def summand(k: Expr) -> Expr:
        case = Apply("=", (subject, k))
        return times(replaced(term.arguments[0], subject, k), chance_under([case], term.evidence))

    return world.summed(summand)


@MOMENTS.rule("expectation", _WEIGHTED, 12, of="E")
def _weighted_sum(term: Measure, world: World) -> Iterator[Way]:
    whole = term.arguments[0]
    for place, subject in enumerate(_weighed_by(whole)):
        terms = [
            (
                _amount(whole, [subject], case),
                chance_under([outcome([subject], case)], term.evidence),
            )
            for case in world.cases([subject], term.evidence)
        ]
        pattern = _in_symbols(term, subject, world) if len(terms) > MOST_SPELT else None
        is_a_sum = isinstance(whole, Aggregate) and whole.name in ("sum", "count", "mean")
        surcharge = 3 * place + _INSTEAD_OF_LINEARITY * is_a_sum
        way = Way(plus(times(*pair) for pair in terms), pattern=pattern, surcharge=surcharge)
        if terms:
            yield way
        if 0 < len(counted := [times(*pair) for pair in terms if number(pair[0])]) < len(terms):
            yield replace(way, formula=plus(counted), remark=(_ZEROS,), surcharge=way.surcharge + 5)


@MOMENTS.rule("expectation", "Expectation: each outcome's value times its probability", 16, of="E")
def _joint_sum(term: Measure, world: World) -> Iterator[Way]:
    whole, order = term.arguments[0], list(world.problem.variables)
    variables = _variables_in(whole)
    draws = [part for part in variables if isinstance(part, Ref)]
    if len(draws) != 2 or len(variables) != 2:
        return
    if not all(world.cases([draw], term.evidence) for draw in draws):
        return
    draws.sort(key=lambda draw: order.index(draw.name))
    cases = world.cases(draws, term.evidence)
    paths = [
        (amount, path_to(draws, case))
        for case in cases
        if number(amount := _amount(whole, draws, case))
    ]
    remark = (_ZEROS,) * (len(paths) < len(cases))
    if paths:
        yield Way(plus(times(x, chance_under(path, term.evidence)) for x, path in paths), remark)
        yield Way(plus(times(x, along(path, term.evidence)) for x, path in paths), remark)


@STORY_MOMENTS.rule("expectation", _WEIGHTED, 60, of="E")
def _dotted_sum(term: Measure, story: Story) -> Iterator[Way]:
    whole, evidence = term.arguments[0], term.evidence
    for subject in _weighed_by(whole)[:1]:
        is_tabled = story.is_tabled([subject], evidence)
        if is_tabled or story.cases([subject], evidence, MOST_DOTTED):
            spread = story.distribution([subject], evidence)
            chances = {values: p for values, p in spread.outcomes if p}
            if spread.tail or not MOST_TERMS < len(chances) <= MOST_DOTTED:
                return
            cases = [outcome([subject], values) for values in chances]
            weights = dotted([subject], evidence, cases, list(chances.values()), story)
            amounts = (_amount(whole, [subject], values) for values in chances)
            remark = (
                "The probabilities are the posteriors in the table." if is_tabled else LIKE_THE_REST
            )
            yield Way(
                plus(map(times, amounts, weights)),
                (remark,),
                pattern=_in_symbols(term, subject, story),
            )


@STORY_MOMENTS.rule(SUMMARY, "Summary: a sum too long to write out", 130, of="E")
def _long_sum(term: Measure, story: Story) -> Iterator[Way]:
    subject = _weighed_by(term.arguments[0])[0]
    if not story.cases([subject], term.evidence):
        yield Way(story.graph.settled(term), pattern=_in_symbols(term, subject, story))


@MOMENTS.rule("linearity", "Linearity of expectation", 9, of="E", final=True)
def _linear_mean(term: Measure, world: World) -> Iterator[Way]:
    def spread(expr: Expr) -> Expr:
        match expr:
            case Apply("+" | "-" | "neg" as sign, operands):
                return Apply(sign, tuple(map(spread, operands)))
            case Apply("*", factors) if sum(not is_constant(factor) for factor in factors) == 1:
                return times(*map(spread, factors))
            case Apply("/", (top, bottom)) if is_constant(bottom):
                return over(spread(top), bottom)
        return _of(term, expr)

    if (formula := spread(term.arguments[0])) != term:
        yield Way(formula)


@MOMENTS.rule("variance", "Variance of a shifted or scaled variable", 9, of="Var", final=True)
def _scaled_variance(term: Measure, world: World) -> Iterator[Way]:
    shift = ("Adding a constant does not change the variance.",)
    match term.arguments[0]:
        case Apply("+" | "-", (a, b)) if is_constant(a) != is_constant(b):
            yield Way(_of(term, b if is_constant(a) else a), shift)
        case Apply("*", (a, b)) if is_constant(a) != is_constant(b):
            factor, subject = (a, b) if is_constant(a) else (b, a)
            yield Way(times(raised(factor, 2), _of(term, subject)))
        case Apply("/", (subject, divisor)) if is_constant(divisor):
            yield Way(over(_of(term, subject), raised(divisor, 2)))


def _added_moments(term: Measure, summands: Events, story: Story) -> Expr:
    """The sum of the summands' moments, with those that share a law taken together."""

    def likeness(summand: Expr) -> Hashable:
        if isinstance(summand, Ref) and not (
            summand.index or term.evidence or story.graph.parents(summand)
        ):
            return story.problem.variables[summand.name].law
        return story.likeness((summand,), term.evidence.given)

    return plus(multiple(len(same), _of(term, same[0])) for same in grouped(summands, likeness))


def _is_short(formula: Expr) -> bool:
    return not isinstance(formula, Apply) or len(formula.operands) <= MOST_TERMS


@STORY_MOMENTS.rule("linearity", "Linearity of expectation", 11, of="E Var")
def _sum_of_repeats(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Aggregate("sum" | "count" | "mean") as gathered:
            summands = tuple(story.graph.elements(gathered))
            size = Literal(len(summands)) if gathered.name == "mean" else None
        case Apply("+" | "-", operands) if term.name == "Var":
            summands, size = operands, None
        case _:
            return
    formula = _added_moments(term, summands, story)
    if not _is_short(formula):
        return
    if term.name == "E":
        yield Way(
            over(formula, size) if size else formula,
            ("The mean of a sum is the sum of the means.",),
        )
    elif story.are_independent(summands, term.evidence.given):
        formula = over(formula, raised(size, 2)) if size else formula
        is_grouped = len(measures_in(formula)) < len(summands)
        remark = ("Terms with the same distribution have the same variance.",) * is_grouped
        yield Way(formula, remark, "Variances of independent terms add")


@STORY_MOMENTS.rule("expectation", "Mean of a product of independent factors", 11, of="E")
def _independent_factors(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Apply("*", factors) if not any(map(is_constant, factors)):
            if story.are_independent(factors, term.evidence.given):
                yield Way(times(*(_of(term, factor) for factor in factors)))


@STORY_MOMENTS.rule("formula", "Known formula", 8, of="E Var")
def _named_moment(term: Measure, story: Story) -> Iterator[Way]:
    subject, given = term.arguments[0], term.evidence.given
    draw = draw_of(subject, given, story)
    why: Remark
    trials = trials_of(subject, given, story)
    if draw and isinstance(draw.law, Family) and draw.law.name in families.PATTERNS:
        name, arguments, why = draw.law.name, [draw.put_in(a) for a in draw.law.arguments], ()
    elif trials and not trials.won:
        name, arguments, why = trials.law(given)
    else:
        return
    yield Way(
        families.moment(name, arguments, term.name),
        (*why, "Here ", *families.on_parameters(name, arguments), "."),
        f"{_NAMES[term.name]} of a {families.display(name)} distribution",
        pattern=to_math(families.moment(name, families.letters(name), term.name)),
    )


@STORY_MOMENTS.rule("variance", "Mean square, from the variance and the mean", 12, of="E")
def _mean_square(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Apply("^", (subject, Literal(2))):
            variance = Measure("Var", (subject,), term.evidence)
            if any(_named_moment(variance, story)):
                yield Way(plus([variance, raised(_of(term, subject), 2)]))


@STORY_MOMENTS.rule("formula", "Evenly spaced, equally likely values", 13, of="E Var")
def _evenly_spaced(term: Measure, story: Story) -> Iterator[Way]:
    subject = term.arguments[0]
    draw = draw_of(subject, term.evidence.given, story)
    if draw is None or not isinstance(draw.law, Ranged) or draw.law.weight:
        return
    if not (story.graph.source(draw.node) and term.evidence):
        values = list(draw.weights())
        if term.name == "E":
            remark = ("The mean lies midway between the least and the greatest.",)
            yield Way(over(plus(map(literal, (values[0], values[-1]))), TWO), remark, surcharge=6)
        elif len(values) > MOST_TERMS and draw.put_in(draw.law.step) == ONE:
            n, variance = Index("n"), over(minus(raised(Index("n"), 2), ONE), Literal(12))
            yield Way(replaced(variance, n, Literal(len(values))), pattern=to_math(variance))


@STORY_MOMENTS.rule("logic", "A known value", 1, of="E", quiet=True)
def _known_value(term: Measure, story: Story) -> Iterator[Way]:
    known = story.known(term.evidence.given)
    settled = story.graph.settled(term.arguments[0], known)
    for draw in story.graph.nodes(settled):
        if (formula := story.graph.formula(draw, known)) and is_constant(formula):
            settled = replaced(settled, draw, formula)
    if is_constant(settled):
        yield Way(spelt(number(settled)))


@STORY_MOMENTS.rule("total expectation", "Law of total expectation", 13, of="E")
def _total_expectation(term: Measure, story: Story) -> Iterator[Way]:
    evidence = term.evidence
    draws = story.unknown(term.arguments, story.known(evidence.given))
    for subjects in dict.fromkeys(story.causes(draws, evidence.given)):
        cases = [outcome(subjects, values) for values in story.cases(subjects, evidence)]
        terms = [
            times(
                chance_under([case], evidence),
                Measure("E", term.arguments, evidence.and_given(case)),
            )
            for case in cases
        ]
        if terms:
            yield Way(plus(terms))


@STORY_MOMENTS.rule("total expectation", "Law of total expectation", 12, of="E Var")
def _random_parameter(term: Measure, story: Story) -> Iterator[Way]:
    """A named distribution's moments, as formulas in the earlier draws that set its parameters."""
    draw, given = term.arguments[0], term.evidence.given
    if not isinstance(draw, Ref) or not story.is_upstream(given, [draw]):
        return
    known = story.known(given)
    law, arguments = story.graph.law(draw, known), story.graph.inputs(draw, known)
    causes = story.unknown(arguments, known)
    if not (isinstance(law, Family) and law.name in families.PATTERNS and causes):
        return
    if any(isinstance(part, Apply) and part.operator == "if" for part in walk(*arguments)):
        return
    mean, variance = (families.moment(law.name, arguments, name) for name in ("E", "Var"))
    opening = ("Given ", *series(((cause,) for cause in causes), " and "), ", the mean of ", draw)
    if term.name == "E":
        yield Way(_of(term, mean), (*opening, " is ", mean, "."))
    else:
        formula = plus([Measure("E", (variance,), term.evidence), _of(term, mean)])
        remark = (*opening, " is ", mean, ", and its variance is ", variance, ".")
        yield Way(formula, remark, "Law of total variance", name="total variance")
