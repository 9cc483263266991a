"""The work for a whole distribution, and for what is read off one: modes, quantiles and sets."""

from collections.abc import Sequence
from itertools import accumulate

from bayeswork.answers.results import Choice, Combination, Table
from bayeswork.engine.story.budget import Budget
from bayeswork.explain.notation import Math
from bayeswork.explain.proofs.rules import SUMMARY, Proof
from bayeswork.explain.proofs.search import CITED
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.bayes_tables import posterior_table
from bayeswork.explain.solutions.summaries import how_it_was_summed, summarise
from bayeswork.explain.solutions.tables import MOST_BITS, filled, folded_rows, values_cell
from bayeswork.explain.spelling import spelt_out
from bayeswork.explain.steps import Grid, Step
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import bits_in, chance_under, flattened, literal, outcome, plus
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Apply, Evidence, Expr, Literal, Measure, number
from bayeswork.model.numbers import Number

_ALL_WORKED = 16
_EXAMPLES = 3
_MOST_LISTED = 8
_ROWS_TO_LIST = 40_000
Outcomes = Sequence[tuple[Combination, Number]]


def distribution_work(
    sheet: Sheet, subjects: Sequence[Expr], evidence: Evidence, outcomes: Outcomes
) -> None:
    """A Bayes table for a posterior, and otherwise each outcome's probability."""
    evidence = flattened(evidence)
    if posterior_table(sheet, subjects, evidence):
        return
    if (key := (tuple(subjects), evidence)) in sheet.shown:
        sheet.say(CITED.name, "The distribution was found above.")
        return
    sheet.shown.add(key)
    terms = {chance_under([outcome(subjects, values)], evidence): p for values, p in outcomes if p}
    each_probability(sheet, terms)


def each_probability(sheet: Sheet, terms: dict[Measure, Number]) -> None:
    """Derive every one of a few probabilities, or the first few of many."""
    most = _EXAMPLES if len(terms) > _ALL_WORKED or sheet.depth == "brief" else len(terms)
    read_off: dict[Measure, Proof] = {}
    proof = None
    for done, (term, value) in enumerate(terms.items()):
        if done >= _EXAMPLES and sheet.prover.is_spent:
            most = done
        model = proof if len(terms) > _EXAMPLES else None
        proof = sheet.proof_of(term, value, model) if done < most else None
        if proof is None:
            _list(sheet, read_off)
            like_these = f"Summary: the other {len(terms) - done} are found in the same way."
            sheet.say(SUMMARY, like_these if done == most else _unproved(sheet, term, done))
            return
        if (source := proof.read_off) and sheet.depth != "full":
            read_off[term] = source
        else:
            sheet.write(term, proof)
    _list(sheet, read_off)


def _unproved(sheet: Sheet, term: Measure, done: int) -> str:
    """What is said of a term that has no proof, and of those after it."""
    if sheet.solver.is_on_facts(term):
        return "Summary: the facts, solved together as equations, fix each of these."
    how = how_it_was_summed(sheet, term.arguments, term.evidence)
    return f"Summary{' of the rest' if done else ''}, in place of a derivation by hand. {how}"


def _list(sheet: Sheet, proofs: dict[Measure, Proof]) -> None:
    """Numbers that need no working, on one line for each place that they come from."""
    by_origin: dict[tuple[str, str, str], list[Math]] = {}
    for term, proof in proofs.items():
        line = sheet.math(Apply("=", (term, spelt_out(proof.way.formula))))
        origin = proof.rule.name, proof.title, proof.way.aside
        by_origin.setdefault(origin, []).append(line)
    for (rule, title, aside), lines in by_origin.items():
        sheet.add(
            Step(rule, (title,), joined(",", lines, _MOST_LISTED), remark=sheet.words((aside,)))
        )


def table_work(sheet: Sheet, table: Table, evidence: Evidence) -> None:
    """The cells of a table with a row for each case."""
    terms: dict[Measure, Number] = {}
    is_open = False
    for case, cells in table.rows:
        given = flattened(evidence.and_given(outcome(table.each, case)))
        for values, cell in zip(table.columns, cells, strict=True):
            is_open |= isinstance(cell, Bounds)
            if cell is not None and not isinstance(cell, Bounds) and (cell or len(cells) == 1):
                terms[chance_under([outcome(table.subjects, values)], given)] = cell
    each_probability(sheet, terms)
    if is_open:
        sheet.say(
            SUMMARY,
            "Summary: where the facts leave a probability open, its least and greatest values"
            " are given. Ask for it alone to see why they hold.",
        )


def _running_sums(
    sheet: Sheet, caption: str, subjects: Sequence[Expr], outcomes: Outcomes, marks: Sequence[int]
) -> list[Number]:
    sums = list(accumulate(probability for _, probability in outcomes))
    rows = filled(
        folded_rows(len(outcomes), marks),
        lambda row: (values_cell(outcomes[row][0]), outcomes[row][1], sums[row]),
    )
    folding = " (rows are left out at the dots)" if len(rows) < len(outcomes) else ""
    header = ((joined(",", list(map(sheet.math, subjects))),), ("probability",), ("running sum",))
    sheet.add(Grid((caption + folding,), header, rows))
    return sums


def mode_work(sheet: Sheet, choice: Choice, evidence: Evidence) -> None:
    among = choice.among
    sheet.remember(among, evidence)
    distribution_work(sheet, among.subjects, evidence, among.outcomes)
    top = chance_under([outcome(among.subjects, choice.values[0])], evidence)
    ties = (f"{len(choice.values)} values tie for it.",) if len(choice.values) > 1 else ()
    greatest = Literal(dict(among.outcomes)[choice.values[0]])
    sheet.calculate(
        "mode", ("The mode has the greatest probability",), sheet.math(top), None, greatest, ties
    )


def credible_work(sheet: Sheet, choice: Choice, mass: Expr, evidence: Evidence) -> None:
    among = choice.among
    sheet.remember(among, evidence)
    distribution_work(sheet, among.subjects, evidence, among.outcomes)
    chances = dict(among.outcomes)
    taken = [(values, chances[values]) for values in choice.values]
    sums = _running_sums(
        sheet, "The most probable values first", among.subjects, taken, [len(taken) - 1]
    )
    inside = Apply("in", (among.subjects[0], *(literal(values[0]) for values in choice.values)))
    numbers = (
        plus(Literal(p) for _, p in taken) if len(taken) <= _MOST_LISTED else Literal(choice.mass)
    )
    has_ties = len(sums) > 1 and sums[-2] >= sheet.solver.number(mass)
    remark = ("Values that tie with the last one needed are all kept.",) if has_ties else ()
    title = ("Stop when the running sum reaches ", mass)
    sheet.calculate(
        "credible set", title, sheet.math(chance_under([inside], evidence)), None, numbers, remark
    )


def quantiles_work(
    sheet: Sheet, subject: Expr, evidence: Evidence, levels: dict[Measure, Expr]
) -> None:
    """Each quantile is the first value at which the running sum reaches its level."""
    if sheet.solver.reaches_density(*levels):
        from bayeswork.explain.densities import areas

        areas.quantiles_work(sheet, subject, evidence, levels)
        return
    ends = [sheet.solver.number(term) for term in levels]
    if _can_be_listed(sheet, subject, evidence, ends[0]):
        _list_up_to(sheet, subject, evidence, ends)
    else:
        sides = (Apply(sign, (subject, literal(end))) for end in ends for sign in ("<", "<="))
        for term in (chance_under([side], flattened(evidence)) for side in sides):
            value = sheet.solver.number(term)
            if proof := sheet.proof_of(term, value):
                sheet.write(term, proof)
            else:
                summarise(sheet, term, value)
    for (term, level), end in zip(levels.items(), ends, strict=True):
        title = ("The least value at which the running sum reaches ", level)
        sheet.calculate("quantile", title, sheet.math(term), None, literal(end))


def _can_be_listed(sheet: Sheet, subject: Expr, evidence: Evidence, middle: Number) -> bool:
    """Whether a distribution has few enough values, with short enough fractions, to run through."""
    solver = sheet.solver
    if sheet.prover.story.is_tabled([subject], flattened(evidence)):
        return True
    try:
        with Budget(_ROWS_TO_LIST):
            count = len(solver.possible(subject, evidence))
    except BayesworkError:
        return False
    sample = solver.number(chance_under([outcome([subject], [middle])], evidence))
    return count * bits_in(sample) <= MOST_BITS


def _list_up_to(sheet: Sheet, subject: Expr, evidence: Evidence, ends: Sequence[Number]) -> None:
    spread = sheet.distribution([subject], evidence)
    outcomes = sorted(
        ((v, p) for v, p in spread.outcomes if p), key=lambda row: number(Literal(row[0][0]))
    )
    values = [values[0] for values, _ in outcomes]
    places = list(map(values.index, ends))
    outcomes = outcomes[: max(places) + 1]
    distribution_work(sheet, spread.subjects, evidence, outcomes)
    _running_sums(sheet, "Cumulative probabilities", spread.subjects, outcomes, places)
