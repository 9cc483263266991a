"""The work for `updates`: one observation after another, each posterior the next prior."""

from collections.abc import Iterator, Sequence

from bayeswork.answers.results import Updates
from bayeswork.explain.notation import Call, Name, Numeral, Prefix
from bayeswork.explain.proofs.rules import SUMMARY
from bayeswork.explain.proofs.world import table_key
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.solutions.bayes_tables import WorkedUpdate
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import observations_math
from bayeswork.explain.terms import flattened
from bayeswork.model.expressions import Evidence, Observation

_MOST_UPDATES = 8


def turns(sheet: Sheet, steps: Sequence[Sequence[Observation]], most: int) -> Iterator[int]:
    """Head each update that is to be worked, and give its place: the first few, and the last."""
    for at, seen in enumerate(steps):
        left = len(steps) - at - 1
        if at + 1 == most and left:
            summary = f"Summary: the next {left} updates go the same way. The last follows."
            sheet.say(SUMMARY, summary)
        if at + 1 < most or not left:
            title = (f"Observation {at + 1}: ", observations_math(seen, sheet.problem))
            becomes = ("The last posterior becomes the prior.",) if at else ()
            sheet.add(Step("observation", title, remark=becomes))
            yield at


def updates_work(sheet: Sheet, updates: Updates) -> None:
    """A Bayes table for each observation, and how surprising it was."""
    steps = [update.table.observations for update in updates.steps]

    def known_after(count: int) -> Evidence:
        return flattened(Evidence(tuple(seen for step in steps[:count] for seen in step)))

    for at in turns(sheet, steps, _MOST_UPDATES):
        table, surprise = updates.steps[at].table, updates.steps[at].surprise
        sheet.prover.story.tables[table_key(table.subjects, known_after(at + 1))] = table
        evidence = WorkedUpdate(sheet, table, known_after(at), has_known_prior=at > 0).write()
        if surprise is not None:
            bits = Prefix("-", Call("log2", (sheet.math(evidence),)))
            title = ("Surprise: −log₂ of the observation's probability, in bits",)
            sheet.add(Step("surprise", title, Name("surprise"), bits, Numeral(surprise), surprise))
