"""The variables and their arrows, each with its posterior, folded to those near the question."""

from collections.abc import Mapping, Sequence

from bayeswork.explain.diagrams.data import Diagram, Graph, Panel, Role, Share
from bayeswork.explain.diagrams.focus import Topic
from bayeswork.explain.diagrams.folding import outcomes_within
from bayeswork.explain.diagrams.reader import Reader, titled, wording
from bayeswork.model.bases import Facts
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import Evidence, Ref
from bayeswork.model.laws import FromBase
from bayeswork.model.network import Network
from bayeswork.model.values import value_text

_MOST_NODES = 40
_FOLDED_NODES = 14
_MOST_REPEATS = 6
_MOST_BARS = 5

Parents = Mapping[Ref, Sequence[Ref]]


def network(reader: Reader, topic: Topic) -> Diagram:
    structure = reader.structure
    observed = structure.draws_in(*(seen.subject for seen in topic.evidence.observations))
    named = [*topic.subjects, *filter(None, [topic.event])]
    asked = structure.draws_in(*(draw for one in named for draw in structure.repeats(one)))
    parents, is_cut = _parents(reader, (*asked, *observed)[:_FOLDED_NODES])
    kept = list(parents)
    if len(kept) > (_FOLDED_NODES if asked else _MOST_NODES):
        kept = _nearest(parents, [draw for draw in (*asked, *observed) if draw in parents])
    place = {draw: at for at, draw in enumerate(structure.in_order(kept))}
    roles: dict[Ref, Role] = dict.fromkeys(asked, "asked")
    roles.update(dict.fromkeys(observed, "given"))
    arrows = [(place[up], at) for draw, at in place.items() for up in parents[draw] if up in place]
    detours = {(place[up], at) for d, at in place.items() for up in _beyond(parents, d, place)}
    graph = Graph(
        tuple((_node(reader, draw, topic.evidence), roles.get(draw, "plain")) for draw in place),
        tuple(arrows),
        tuple(sorted(detours.difference(arrows))),
    )
    meanings: dict[Role, str] = {"asked": "asked about", "given": "observed"}
    key = tuple(entry for entry in meanings.items() if entry[0] in roles.values())
    notes = ["Folded to fit: later repeats are left out."] if is_cut else []
    if len(kept) < len(parents):
        notes.append(
            f"Folded to fit: {len(kept)} of the {len(parents):,} variables are shown, and all of"
            " them count in the probabilities."
        )
    if graph.detours:
        notes.append("A dashed arrow passes through variables that are left out.")
    title = titled("The network", topic.evidence)
    return Diagram(title, graph, key, notes=tuple(notes))


def _parents(reader: Reader, mentioned: Sequence[Ref]) -> tuple[Parents, bool]:
    """The draws that might be shown, with their parents, and whether any repeats are left out."""
    structure, problem = reader.structure, reader.solver.problem
    laws = (variable.law for variable in problem.variables.values())
    if not isinstance(problem.base, Network) and all(law == FromBase() for law in laws):
        cause = "only a story or a network file has arrows to draw"
        raise BayesworkError("unsupported", cause, mend="try tree, venn or table")
    runs = [structure.repeats(structure.whole(name)) for name in problem.variables]
    shown = (run if len(run) <= _MOST_REPEATS else run[: _MOST_REPEATS // 2] for run in runs)
    draws = structure.draws_in(*(draw for run in shown for draw in run), *mentioned)
    parents: dict[Ref, list[Ref]] = {draw: [] for draw in draws}
    for draw, found in parents.items():
        law = problem.variables[draw.name].law
        if not (isinstance(law, FromBase) and isinstance(problem.base, Facts)):
            found.extend(parent for parent in structure.parents(draw) if parent in parents)
    return parents, any(draw not in parents for run in runs for draw in run)


def _nearest(parents: Parents, mentioned: list[Ref]) -> list[Ref]:
    """The draws mentioned and then their neighbours; with none, those of the best connected."""
    neighbours = {draw: list(found) for draw, found in parents.items()}
    for draw, found in parents.items():
        for parent in found:
            neighbours[parent].append(draw)
    kept = list(dict.fromkeys(mentioned)) or [max(parents, key=lambda draw: len(parents[draw]))]
    for side in (parents, neighbours):
        for draw in kept:
            if len(kept) < _FOLDED_NODES:
                kept += [other for other in side[draw] if other not in kept]
    return kept[:_FOLDED_NODES]


def _beyond(parents: Parents, draw: Ref, shown: Mapping[Ref, int]) -> set[Ref]:
    """The shown draws that reach this one through hidden draws alone, or directly."""
    reached: set[Ref] = set()
    pending = list(parents[draw])
    while pending:
        other = pending.pop()
        if other not in reached and other not in shown:
            pending.extend(parents[other])
        reached.add(other)
    return reached.intersection(shown)


def _node(reader: Reader, draw: Ref, evidence: Evidence) -> Panel:
    outcomes = outcomes_within(_MOST_BARS, reader, (draw,), evidence)
    labels = [outcome.label for outcome in outcomes]
    if draw.kind == "truth":
        labels = [one.label._replace(text=value_text(*one.values)) for one in outcomes]
    amounts = reader.numerals.alike(outcome.chance for outcome in outcomes)
    return Panel(wording(draw), tuple(map(Share, labels, amounts)))
