"""Standard results on independent draws taken together: sums, thinning, parity and races."""

from collections.abc import Iterator
from dataclasses import replace

from bayeswork.explain.proofs import families
from bayeswork.explain.proofs.draws import draw_of, marks_in
from bayeswork.explain.proofs.long_sums import MOST_DOTTED
from bayeswork.explain.proofs.rules import Remark, Rulebook, Way
from bayeswork.explain.proofs.story import Story
from bayeswork.explain.proofs.trials import as_test
from bayeswork.explain.proofs.world import Events, OutOfReach, grouped
from bayeswork.explain.spelling import spelt_like
from bayeswork.explain.terms import (
    MIRRORED,
    MOST_TERMS,
    ONE,
    TWO,
    chance,
    minus,
    over,
    plus,
    raised,
    times,
)
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Aggregate,
    Apply,
    Expr,
    Literal,
    Measure,
    Ref,
    is_constant,
    kind_of,
    number,
)
from bayeswork.model.laws import Family

STANDARD = Rulebook[Story]()


def _family(subject: Expr, given: Events, story: Story) -> Family:
    """A draw's named distribution, with its numbers put in."""
    draw = draw_of(subject, given, story)
    if draw is None or not isinstance(draw.law, Family):
        raise OutOfReach
    return draw.filled(draw.law)


def _summands(total: Expr, given: Events, story: Story) -> Events:
    """The terms of a sum, if they are independent."""
    match total:
        case Aggregate("sum" | "count"):
            terms = tuple(story.graph.elements(total))
        case Apply("+", terms):
            pass
        case _:
            raise OutOfReach
    if not story.are_independent(terms, given):
        raise OutOfReach
    return terms


def _by_formula(
    term: Measure, subject: Expr, law: Family, why: Remark, story: Story
) -> Iterator[Way]:
    event = term.arguments[0]
    if happens := as_test(event, subject, story):
        for way in families.formula(law.name, law.arguments, happens, marks_in(event), why):
            yield replace(
                way, name=law.name, title=f"{families.display(law.name).capitalize()} formula"
            )


@STANDARD.rule("sum", "A sum of named distributions", 12)
def _sum_of_a_family(term: Measure, story: Story) -> Iterator[Way]:
    given = term.evidence.given
    match term.arguments[0]:
        case Apply(_, (Aggregate("sum", body=Ref()) | Apply("+") as total, *_)):
            laws = [_family(summand, given, story) for summand in _summands(total, given, story)]
        case _:
            return
    added = plus(law.arguments[0] for law in laws)
    match list({(law.name, *law.arguments[1:]) for law in laws}):
        case [("poisson",)]:
            law = Family("poisson", (spelt_like(number(added), added),))
            why = ("Independent Poisson counts add to a Poisson count, at the rate ", added, ". ")
            yield from _by_formula(term, total, law, why, story)
        case [("binomial", _)]:
            law = Family("binomial", (added, laws[0].arguments[1]))
            pooled = ("Independent binomials with one chance of success pool their trials. ",)
            yield from _by_formula(term, total, law, pooled, story)


@STANDARD.rule("thinning", "A Poisson count, thinned", 12)
def _thinned(term: Measure, story: Story) -> Iterator[Way]:
    graph, given = story.graph, term.evidence.given
    known = story.known(given)
    match story.unknown(term.arguments, known):
        case [kept] if isinstance(law := graph.law(kept, known), Family) and law.name == "binomial":
            count, p = graph.inputs(kept, known)
        case _:
            return
    if is_constant(p) and (whole := _family(count, given, story)).name == "poisson":
        rate = times(whole.arguments[0], p)
        why = (
            "Keeping each of a Poisson count with one chance leaves a Poisson count, at the rate ",
            rate,
            ". ",
        )
        yield from _by_formula(
            term, kept, Family("poisson", (spelt_like(number(rate), rate),)), why, story
        )


@STANDARD.rule("parity", "Even or odd", 22)
def _parity(term: Measure, story: Story) -> Iterator[Way]:
    event, given = term.arguments[0], term.evidence.given
    match event:
        case Apply("=" | "!=" as sign, (Apply("mod", (total, Literal(2))), Literal(0 | 1 as rest))):
            is_even = (sign == "=") == (rest == 0)
        case _:
            return
    leads: list[Expr]
    if isinstance(total, Ref) and (law := _family(total, given, story)).name == "binomial":
        leads = [Apply("^", (minus(ONE, times(TWO, law.arguments[1])), law.arguments[0]))]
    else:
        alike = grouped(_summands(total, given, story), lambda one: story.likeness((one,), given))
        leads = [
            raised(minus(ONE, times(TWO, chance([_is_odd(same[0], story)], given))), len(same))
            for same in alike
        ]
    if len(leads) <= MOST_TERMS:
        remark = (
            "P(even) + P(odd) is 1. Each independent term multiplies P(even) − P(odd) by 1 − 2p,"
            " where p is its own chance of being odd.",
        )
        yield Way(over(Apply("+" if is_even else "-", (ONE, times(*leads))), TWO), remark)


def _is_odd(summand: Expr, story: Story) -> Expr:
    if kind_of(summand) == "truth":
        return summand
    values = story.cases([summand], NO_EVIDENCE, MOST_DOTTED)
    if not values or not all(isinstance(value, int) for (value,) in values):
        raise OutOfReach
    return Apply("=", (Apply("mod", (summand, TWO)), ONE))


@STANDARD.rule("geometric", "A race: only the first round with a success matters", 12)
def _race(term: Measure, story: Story) -> Iterator[Way]:
    match term.arguments[0]:
        case Apply(sign, (Ref() as one, Ref() as other)) if (
            sign in ("=", *MIRRORED) and one != other
        ):
            if sign.startswith(">"):
                sign, one, other = MIRRORED[sign], other, one
        case _:
            return
    laws = [_family(wait, term.evidence.given, story) for wait in (one, other)]
    if {law.name for law in laws} == {"geometric"}:
        p, q = (law.arguments[0] for law in laws)
        wins = {"=": times(p, q), "<": times(p, minus(ONE, q)), "<=": p}[sign]
        remark = (
            "A round in which both fail starts the race afresh. So divide the chance that one round"
            " settles it in this way by the chance that it settles it at all.",
        )
        yield Way(over(wins, minus(ONE, times(minus(ONE, p), minus(ONE, q)))), remark)


@STANDARD.rule("geometric", "A geometric wait has no memory", 10, of="E Var")
def _memoryless(term: Measure, story: Story) -> Iterator[Way]:
    wait = term.arguments[0]
    match term.evidence.given:
        case [Apply(">" | ">=" as sign, (subject, Literal(int(k))))] if subject == wait and k > 0:
            if _family(wait, (), story).name == "geometric":
                failed, afresh = k - (sign == ">="), Measure(term.name, (wait,))
                formula = plus([Literal(failed), afresh]) if term.name == "E" else afresh
                yield Way(formula, (f"After {failed} failures, the wait starts afresh.",))
