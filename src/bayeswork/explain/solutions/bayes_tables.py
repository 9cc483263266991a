"""A posterior worked in a table: prior, likelihood, product, posterior."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bayeswork.answers.results import BayesTable
from bayeswork.explain.notation import Big, Infix, Math, Name, Over
from bayeswork.explain.proofs.laws import updates_of
from bayeswork.explain.proofs.long_sums import sum_of
from bayeswork.explain.proofs.rules import BAYES, SUMMARY, Proof
from bayeswork.explain.proofs.search import CITED, on_independence
from bayeswork.explain.proofs.world import OutOfReach, table_key
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.summaries import how_it_was_summed
from bayeswork.explain.solutions.tables import (
    MOST_BITS,
    bayes_grid,
    filled,
    folded_rows,
    values_cell,
)
from bayeswork.explain.spelling import spelt_like, spelt_out
from bayeswork.explain.steps import Cell, Grid, Step
from bayeswork.explain.symbols import joined
from bayeswork.explain.terms import (
    MOST_TERMS,
    bits_in,
    chance_under,
    flattened,
    outcome,
    over,
    plus,
    times,
)
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    Observation,
    kind_of,
)
from bayeswork.model.laws import is_endless
from bayeswork.model.numbers import Number, to_decimal

# With more hypotheses than this, only a few likelihoods are worked, as examples.
_ALL_WORKED = 6
_EXAMPLES = 2
_LONGEST_EXAMPLE = 90


def posterior_table(
    sheet: Sheet, subjects: Sequence[Expr], evidence: Evidence, *, quietly: bool = False
) -> BayesTable | None:
    """Work the posterior in a table, if the evidence holds effects of these subjects."""
    evidence = flattened(evidence)
    if (key := table_key(subjects, evidence)) in sheet.prover.story.tables:
        if not quietly:
            sheet.say(CITED.name, "The posterior is in the Bayes table above.")
        return sheet.prover.story.tables[key]
    if not evidence:
        return None
    try:
        outcomes = sheet.distribution(subjects, evidence).outcomes
        possible = next(values for values, probability in outcomes if probability)
        parted = _parted(sheet, chance_under([outcome(subjects, possible)], evidence), subjects)
        if parted is None or sum(bits_in(p) for _, p in outcomes) > MOST_BITS:
            return None
        table = sheet.prover.story.tables[key] = sheet.solver.bayes_table(subjects, *parted)
    except (OutOfReach, BayesworkError):
        return None
    WorkedUpdate(sheet, table, parted[0]).write()
    return table


def _parted(
    sheet: Sheet, term: Measure, subjects: Sequence[Expr]
) -> tuple[Evidence, list[Observation]] | None:
    """What the prior takes in, and the new observations."""
    if term.evidence.observed:
        *earlier, report = term.evidence.observed
        is_on_them = [report.subject] == list(subjects)
        return (Evidence(tuple(earlier), term.evidence.given), [report]) if is_on_them else None
    for before, new in updates_of(term, sheet.prover.world(term)):
        return Evidence(given=before), [Observation(event) for event in new]
    return None


@dataclass(frozen=True, slots=True)
class WorkedUpdate:
    """One Bayes table, with the steps that lead to its columns and from them."""

    sheet: Sheet
    table: BayesTable
    before: Evidence
    has_known_prior: bool = False

    @property
    def _rows(self) -> range:
        return range(len(self.table.hypotheses))

    @property
    def _after(self) -> Evidence:
        return flattened(Evidence((*self.before.observations, *self.table.observations)))

    @property
    def _is_of_an_event(self) -> bool:
        return list(map(kind_of, self.table.subjects)) == ["truth"]

    def _hypothesis(self, row: int) -> Expr:
        return outcome(self.table.subjects, self.table.hypotheses[row])

    def _seen(self, *also: Expr) -> Measure:
        """The probability of the new observations."""
        events = (seen.subject for seen in self.table.observations)
        return chance_under(events, flattened(self.before.and_given(*also)))

    def write(self) -> Expr:
        """Write the table and the steps around it, and give the evidence."""
        sheet, table = self.sheet, self.table
        best = max(self._rows, key=lambda row: to_decimal(table.posterior[row]))
        if self._is_of_an_event and table.prior[0]:
            best = 0
        if sheet.depth == "full" and not table.observations[0].likelihood:
            posterior = chance_under([self._hypothesis(best)], self._after)
            sheet.derive_bayes_rule(posterior, {"the evidence": self._seen()})
        shown = self._shown(best)
        near = self._near(shown, best)
        priors, likelihoods = self._priors(near), self._likelihoods(near)
        products = {row: times(priors[row], likelihoods[row]) for row in likelihoods}
        sheet.add(self._grid(priors, likelihoods, shown))
        evidence = self._evidence(products)
        posteriors = {
            row: over(spelt_like(table.product[row], numbers), evidence)
            for row, numbers in products.items()
        }
        if sheet.depth != "brief" and not self.has_known_prior:
            self._posterior(best, posteriors[best])
        for row in self._citable(best):
            numbers = posteriors.get(row) or over(Literal(table.product[row]), evidence)
            term = chance_under([self._hypothesis(row)], self._after)
            sheet.record(term, numbers, spelt_like(table.posterior[row], numbers))
        return evidence

    def _citable(self, best: int) -> Sequence[int]:
        """The rows whose posteriors later lines may use."""
        possible = [row for row in self._rows if self.table.posterior[row]]
        return next(rows for rows in (self._rows, possible, [best]) if len(rows) <= MOST_TERMS)

    def _shown(self, best: int) -> list[int | None]:
        """The rows to print, with None for each stretch left out."""
        rows = folded_rows(len(self._rows), self._citable(best))
        sound = (None if row is None or self._is_past_the_cut(row) else row for row in rows)
        return [row for row, _ in groupby(sound)]

    def _is_past_the_cut(self, row: int) -> bool:
        """Whether a row has 0 only because an endless posterior was not listed that far."""
        sheet, table = self.sheet, self.table
        if table.likelihood[row] or not table.prior[row] or table.observations[0].likelihood:
            return False
        has_tail = any(is_endless(variable.law) for variable in sheet.problem.variables.values())
        return has_tail and bool(sheet.solver.number(self._seen(self._hypothesis(row))))

    def _near(self, shown: Sequence[int | None], best: int) -> list[int]:
        """The rows on show that the prior allows, the likeliest first if there are many."""
        rows = [row for row in shown if row is not None and self.table.prior[row]]
        if len(rows) > _ALL_WORKED:
            rows.sort(key=lambda row: (not self.table.posterior[row], abs(row - best)))
        return rows

    def _priors(self, rows: Sequence[int]) -> dict[int, Expr]:
        terms = {row: chance_under([self._hypothesis(row)], self.before) for row in rows}
        if self.has_known_prior:
            return {row: Literal(self.table.prior[row]) for row in terms}
        return self._column(terms, self.table.prior, "prior")

    def _likelihoods(self, rows: Sequence[int]) -> dict[int, Expr]:
        if self.table.observations[0].likelihood is None:
            terms = {row: self._seen(self._hypothesis(row)) for row in rows}
            return self._column(terms, self.table.likelihood, "likelihood")
        self.sheet.say(
            "given", "The report's weights stand for the likelihoods: only their ratios matter."
        )
        return {row: Literal(self.table.likelihood[row] or 0) for row in rows}

    def _column(
        self, terms: dict[int, Measure], values: Sequence[Number | None], role: str
    ) -> dict[int, Expr]:
        """A column's numbers, with the steps that they come from."""
        sheet = self.sheet
        cells: dict[int, Expr] = {row: Literal(values[row] or 0) for row in terms}
        read_off: dict[int, Proof] = {}
        to_work = len(terms) if len(terms) <= _ALL_WORKED else _EXAMPLES
        for row, term in terms.items():
            if not to_work:
                sheet.say(role, f"Every other {role} is found in the same way.")
                break
            proof = sheet.proof_of(term, values[row] or 0)
            if proof is None or (proof.cost > _LONGEST_EXAMPLE and len(terms) > _ALL_WORKED // 2):
                how = how_it_was_summed(sheet, term.arguments, term.evidence)
                sheet.say(SUMMARY, f"Summary of how each {role} is found. {how}")
                return cells
            if source := proof.read_off:
                read_off[row] = source
                cells[row] = spelt_out(source.way.formula)
            else:
                to_work -= 1
                cells[row] = sheet.write(term, proof, f"a {role}", alone=sheet.depth != "brief")
        if read_off and role == "likelihood" and sheet.depth != "brief":
            self._list_origins({terms[row]: read_off[row] for row in sorted(read_off)})
        return cells

    def _list_origins(self, proofs: dict[Measure, Proof]) -> None:
        sheet = self.sheet
        lines = [
            sheet.math(Apply("=", (sheet.prover.reduced(term), spelt_out(proof.way.formula))))
            for term, proof in proofs.items()
        ]
        origins = dict.fromkeys(proof.title.lower() for proof in proofs.values())
        first = next(iter(proofs))
        asides = dict.fromkeys(
            f" {proof.way.aside}" for proof in proofs.values() if proof.way.aside
        )
        remark = sheet.words((*on_independence(first, sheet.prover.reduced(first)), *asides))
        title = (f"The likelihoods ({'; '.join(origins)})",)
        sheet.add(Step("likelihood", title, joined(",", lines, _ALL_WORKED), remark=remark))

    def _grid(
        self, priors: dict[int, Expr], likelihoods: dict[int, Expr], shown: Sequence[int | None]
    ) -> Grid:
        sheet, table = self.sheet, self.table

        def cell(column: dict[int, Expr], row: int) -> Cell:
            numbers = column.get(row)
            if (
                isinstance(numbers, Literal)
                and not numbers.text
                and not isinstance(numbers.value, str)
            ):
                return numbers.value
            return None if numbers is None else (sheet.math(numbers),)

        def cells(row: int) -> tuple[Cell, ...]:
            name = values_cell(table.hypotheses[row])
            if self._is_of_an_event:
                name = (sheet.math(self._hypothesis(row)),)
            prior = cell(priors, row) if row in priors else 0
            return name, prior, cell(likelihoods, row), table.product[row], table.posterior[row]

        subjects = joined(",", [sheet.math(subject) for subject in table.subjects])
        count = sum(row is not None for row in shown)
        folding = f" ({count} of its {len(self._rows)} rows; the totals are of all)"
        caption = (
            "Bayes table for ",
            sheet.math(Measure("P", table.subjects, self._after)),
        )
        heading = ("hypothesis",) if self._is_of_an_event else (subjects,)
        folded = (*caption, *[folding] * (None in shown))
        return bayes_grid(folded, heading, filled(shown, cells), table)

    def _evidence(self, products: dict[int, Expr]) -> Expr:
        sheet, table = self.sheet, self.table
        is_whole = len(products) == sum(map(bool, table.prior))
        if is_whole:
            numbers = plus(products[row] for row in sorted(products))
        else:
            numbers = sum_of([product for product in table.product if product], table.evidence)
        if sheet.depth == "brief":
            return spelt_like(table.evidence, numbers)
        is_report = table.observations[0].likelihood is not None
        subject: Math = Name("total weight") if is_report else sheet.math(self._seen())
        formula = Big(
            "sum",
            joined(",", list(map(sheet.math, table.subjects))),
            Infix("*", (Name("prior"), Name("likelihood"))),
        )
        title = ("The evidence: the sum of the products (law of total probability)",)
        spelt = sheet.calculate("total probability", title, subject, formula, numbers)
        if not is_report:
            sheet.record(self._seen(), numbers, spelt)
        return spelt

    def _posterior(self, row: int, numbers: Expr) -> None:
        sheet = self.sheet
        remark = "The other rows are divided in the same way."
        if (
            len({prior for prior in self.table.prior if prior}) == 1
            and sum(map(bool, self.table.prior)) > 1
        ):
            remark += (
                " The priors are equal, so they cancel:"
                " the posteriors are in the ratio of the likelihoods."
            )
        subject = sheet.math(chance_under([self._hypothesis(row)], self._after))
        formula = Over(Name("product"), Name("evidence"))
        sheet.calculate(
            BAYES,
            ("Bayes' rule: each posterior is its product over the evidence",),
            subject,
            formula,
            numbers,
            (remark,),
        )
