"""Bayes tables for a few hypotheses whose likelihoods are areas or densities."""

from bayeswork.answers.results import BayesTable
from bayeswork.explain.densities.posteriors import causes_of, is_root, posterior_work, state_laws
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.tables import bayes_grid, filled, folded_rows, values_cell
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import over, plus
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Expr,
    Literal,
    Measure,
    evaluate,
    names_in,
    refs_in,
)
from bayeswork.model.numbers import to_decimal
from bayeswork.model.values import Value


def write_table(sheet: Sheet, table: BayesTable) -> None:
    columns = (table.prior, table.likelihood, table.product, table.posterior)
    best = max(range(len(table.prior)), key=lambda row: to_decimal(table.posterior[row]))
    rows = filled(
        folded_rows(len(table.prior), [best]),
        lambda row: (values_cell(table.hypotheses[row]), *(column[row] for column in columns)),
    )
    subjects = joined(",", list(map(sheet.math, table.subjects)))
    caption = ("Bayes table, with any other unknowns integrated out of each likelihood",)
    sheet.add(bayes_grid(caption, (subjects,), rows, table))


def by_table(sheet: Sheet, term: Measure) -> Expr | None:
    """Write the table for an event about one cause of the evidence, and give its numbers."""
    (event,), evidence = term.arguments, term.evidence
    refs = refs_in(event)
    if len(refs) != 1 or (subject := refs[0]).kind == "number" or subject.index:
        return None
    causes = {cause.name for cause in causes_of(sheet, evidence.weights, evidence)}
    if subject.name not in causes or not is_root(sheet, subject):
        return None
    state_laws(sheet, subject, *evidence.weights)
    if causes.difference(names_in(subject, *evidence.weights)):
        # Other unknowns stand between it and the data, and their integral is shown first.
        posterior_work(sheet, [subject], evidence)
    table = sheet.solver.bayes_table((subject,), NO_EVIDENCE, evidence.observations)
    if (key := ("table", subject, evidence.observations)) not in sheet.shown:
        sheet.shown.add(key)
        write_table(sheet, table)

    def holds(value: Value) -> bool:
        return bool(evaluate(event, look_up=lambda _: value))

    rows = zip(table.hypotheses, table.product, strict=True)
    wanted = plus(Literal(product) for (value,), product in rows if holds(value))
    return over(wanted, Literal(table.evidence))
