"""The laws of probability, which hold for stories and facts alike."""

from collections.abc import Iterator
from itertools import combinations

from bayeswork.explain.notation import Math
from bayeswork.explain.proofs.rules import BAYES, Remark, Rulebook, Way
from bayeswork.explain.proofs.world import Events, World, grouped
from bayeswork.explain.terms import (
    MOST_SPELT,
    ONE,
    ZERO,
    about,
    along,
    chance,
    events_of,
    headcount,
    minus,
    over,
    plus,
    raised,
    times,
)
from bayeswork.model.expressions import Apply, Expr, Measure, Ref, conjunction, conjuncts, names_in

LAWS = Rulebook[World]()
_MOST_FACTORS = 60
# What is added for a line that is right, but is not the one that a reader expects.
_ROUNDABOUT, _SECOND_BEST = 20, 4
LEFT_OUT = "Cases that add nothing, having probability 0, are left out."


@LAWS.rule("logic", "By logic alone", 1, of="P n", quiet=True)
def _logic(term: Measure, world: World) -> Iterator[Way]:
    given = term.evidence.given
    happens = world.decided(events_of(term), given)
    opening: Remark = ("Given ", conjunction(*given), ", this") if given else ("This",)
    if happens is False:
        yield Way(ZERO, (*opening, " cannot happen."))
    elif happens and term.name == "P":
        yield Way(ONE, (*opening, " is certain."))


@LAWS.rule("complement", "Complement rule", 7, of="P n", shortcut=True)
def _complement(term: Measure, world: World) -> Iterator[Way]:
    if events_of(term) and (other := world.complement(term)):
        whole = ONE if term.name == "P" else headcount(())
        yield Way(minus(whole, about(term, other)), surcharge=_detour(term, other, world))


def _detour(term: Measure, other: Expr, world: World) -> int:
    """What going by the complement costs a reader who expects addition, or division."""
    options = _alternatives(events_of(term))
    if any(len(conjuncts(option)) > 1 for option in options):
        return _ROUNDABOUT
    is_denial = any(isinstance(o, Apply) and o.operator in ("not", "!=") for o in options)
    has_rival = (len(options) == 2 and not is_denial) or any(world.conditions(term))
    return _SECOND_BEST if has_rival and not world.is_found(about(term, other)) else 0


@LAWS.rule("multiplication", "Multiplication rule for independent events", 9)
def _independent_product(term: Measure, world: World) -> Iterator[Way]:
    given = term.evidence.given
    parts = world.independent_parts(term)
    if len(parts) < 2:
        return
    alike = grouped(parts, lambda part: world.likeness(part, given))
    if len(alike) <= _MOST_FACTORS:
        factors = (raised(chance(same[0], given), len(same)) for same in alike)
        opening: Remark = ("Given ", conjunction(*given), ", these") if given else ("These",)
        powers = " Those with the same chance make a power." if len(alike) < len(parts) else ""
        remark = (*opening, f" are independent, {world.independence_reason}.{powers}")
        setting = " given the cause" if given else ""
        aside = f"The events whose chances are multiplied are independent{setting}."
        yield Way(times(*factors), remark, aside=aside)


@LAWS.rule("multiplication", "Multiplication rule", 10, shortcut=True)
def _chain(term: Measure, world: World) -> Iterator[Way]:
    given = term.evidence.given
    for chain in world.chains(term):
        if len(chain) > 1:
            links = (
                chance(world.under((event,), chain[at - 1]), (*given, *chain[:at]))
                for at, event in enumerate(chain[1:], 1)
            )
            yield Way(times(chance(chain[:1], given), *links))


@LAWS.rule("addition", "Addition rule", 10, of="P n", shortcut=True)
def _addition(term: Measure, world: World) -> Iterator[Way]:
    options = _alternatives(events_of(term))
    if not options:
        return
    singles = plus(about(term, option) for option in options)
    pairs = list(combinations(options, 2))
    if all(world.decided(pair, term.evidence.given) is False for pair in pairs):
        title = "Addition rule for exclusive events"
        yield Way(singles, ("No two of these can happen together.",), title)
    elif len(options) <= 3:
        without_overlaps = minus(singles, *(about(term, *pair) for pair in pairs))
        if len(options) == 2:
            yield Way(without_overlaps)
        else:
            yield Way(plus([without_overlaps, about(term, *options)]), title="Inclusion–exclusion")


def _alternatives(events: Events) -> list[Expr]:
    """The ways in which the events can happen, if one of them is an `or`."""
    for event in events:
        if isinstance(event, Apply) and event.operator == "or":
            return [
                conjunction(*(option if other is event else other for other in events))
                for option in event.operands
            ]
    return []


@LAWS.rule("total probability", "Law of total probability", 11, shortcut=True)
def _total_probability(term: Measure, world: World) -> Iterator[Way]:
    events, given = events_of(term), term.evidence.given
    for cases in world.partitions(term):
        if len(cases) == 1:
            yield Way(chance(events, (*given, *cases)), (cases[0], " is certain."))
            continue
        decided = {case: world.decided(events, (*given, case)) for case in cases}
        terms = [
            times(
                chance([case], given),
                *([] if happens else [chance(world.under(events, case), (*given, case))]),
            )
            for case, happens in decided.items()
            if happens is not False
        ]
        if None in decided.values():
            is_either = bool(_alternatives(events)) and {*names_in(*cases)} <= {*names_in(*events)}
            remark = (LEFT_OUT,) if len(terms) < max(len(cases), _labels_of(cases, world)) else ()
            pattern = case_by_case(term, cases[0], world) if len(terms) > MOST_SPELT else None
            yield Way(plus(terms), remark, surcharge=_ROUNDABOUT * is_either, pattern=pattern)
        else:
            yield Way(plus(terms), title="Add the cases in which it happens")


def case_by_case(term: Measure, example: Expr, world: World) -> Math | None:
    """The law of total probability as a sum, if the cases are the values of one thing."""
    if not (isinstance(example, Apply) and example.operator == "="):
        return None

    def summand(k: Expr) -> Expr:
        case = Apply("=", (example.operands[0], k))
        return along([case, term.arguments[0]], term.evidence)

    return world.summed(summand)


def _labels_of(cases: Events, world: World) -> int:
    """The number of labels of the variable whose values these cases are, if they are that."""
    match cases[0]:
        case Apply("=", (Ref(name=name, index=None), _)):
            return len(world.problem.variables[name].values)
    return 0


@LAWS.rule(BAYES, "Bayes' rule: posterior = prior × likelihood / evidence", 10)
def _bayes(term: Measure, world: World) -> Iterator[Way]:
    hypothesis, updates = events_of(term), updates_of(term, world)
    for before, new in updates:
        prior, evidence = chance(hypothesis, before), chance(new, before)
        likelihood = chance(new, (*before, *hypothesis))
        roles = (("the prior", prior), ("the likelihood", likelihood), ("the evidence", evidence))
        builds_on = len(new) < len(world.effects(term))
        remark = ("The earlier posterior is now the prior.",) if builds_on else ()
        surcharge = 0 if builds_on or len(updates) == 1 else _ROUNDABOUT
        yield Way(over(times(prior, likelihood), evidence), remark, "", surcharge, roles=roles)


def updates_of(term: Measure, world: World) -> list[tuple[Events, Events]]:
    """Ways to part the context into what the prior takes in and the new evidence.

    The first builds on the latest posterior that has been found, if any; the last starts afresh.
    """
    effects = world.effects(term)
    splits: list[tuple[Events, Events]] = []
    for start in reversed(range(len(effects))):
        before = tuple(event for event in term.evidence.given if event not in effects[start:])
        if start == 0 or (not splits and world.is_found(chance(events_of(term), before))):
            splits.append((before, effects[start:]))
    return splits


@LAWS.rule("conditional probability", "Definition of conditional probability", 11)
def _definition(term: Measure, world: World) -> Iterator[Way]:
    for condition in world.conditions(term):
        rest = [event for event in term.evidence.given if event not in condition]
        yield Way(over(chance((*events_of(term), *condition), rest), chance(condition, rest)))
