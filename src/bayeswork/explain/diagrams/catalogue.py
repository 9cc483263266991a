"""The builder of each figure that a `show` can ask for."""

from collections.abc import Callable, Mapping

from bayeswork.explain.diagrams import bars, joint
from bayeswork.explain.diagrams.convergence import convergence
from bayeswork.explain.diagrams.data import Diagram
from bayeswork.explain.diagrams.focus import Topic, topic_of
from bayeswork.explain.diagrams.icons import icons
from bayeswork.explain.diagrams.network import network
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.explain.diagrams.subjects import (
    compared,
    events_of,
    sides_of,
    stages_of,
    wrong_subjects,
)
from bayeswork.explain.diagrams.tree import tree
from bayeswork.explain.diagrams.urns import contents
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    DECISION_MEASURES,
    Expr,
    Measure,
    Ref,
    names_in,
)
from bayeswork.model.questions import (
    Ask,
    AskBest,
    AskDistribution,
    AskNumber,
    AskSensitivity,
    AskStrategy,
    AskUpdates,
    AskWhy,
    FigureName,
    Show,
)


def diagram_of(reader: Reader, show: Show) -> Diagram:
    try:
        if show.figure not in FIGURES or (show.ask and is_analysis(show.ask)):
            from bayeswork.explain.diagrams.analyses.choosing import shown_analysis

            return shown_analysis(reader, show)
        return FIGURES[show.figure](reader, topic_of(show))
    except BayesworkError as error:
        raise error.at(show.place) from None
    except OverflowError:
        cause = "the numbers here are too large to draw"
        raise BayesworkError("limit", cause, show.place, "state them in larger units") from None


def is_analysis(ask: Ask) -> bool:
    if isinstance(ask, AskNumber):
        return isinstance(ask.expr, Measure) and ask.expr.name in DECISION_MEASURES
    return isinstance(ask, AskBest | AskStrategy | AskWhy | AskSensitivity)


def density_diagram(reader: Reader, topic: Topic) -> Diagram | None:
    if not reader.solver.reaches_density(*topic.subjects, *filter(None, [topic.event])):
        return None
    from bayeswork.explain.diagrams import densities

    return densities.diagram(reader, topic)


def _bars(reader: Reader, topic: Topic) -> Diagram:
    if curves := density_diagram(reader, topic):
        return curves
    if isinstance(topic.ask, AskUpdates):
        return bars.updates(reader, topic.ask)
    subjects = stages_of(reader, topic) if topic.named else topic.subjects
    if not subjects and topic.event:
        subjects = (compared(topic.event),)
    if not subjects:
        raise wrong_subjects("bars needs a variable or an event", "bars(jar)")
    if topic.each:
        return bars.by_case(reader, topic, subjects)
    asks_chances = topic.event or isinstance(topic.ask, AskDistribution)
    is_posterior = asks_chances and is_inference(reader, topic, subjects)
    if topic.evidence and (topic.ask is None or is_posterior):
        try:
            return bars.bayes_table(reader, topic, subjects)
        except BayesworkError as error:
            # Facts may fix a posterior, or part of it, and leave the prior open.
            if error.kind != "model":
                raise
    return bars.distribution(reader, topic, subjects)


def is_inference(reader: Reader, topic: Topic, subjects: tuple[Expr, ...]) -> bool:
    """Whether the evidence comes from the subjects, so that the question runs against the story."""
    structure = reader.structure
    seen = structure.draws_in(*(one.subject for one in topic.evidence.observations))
    causes: set[Ref] = set(structure.stages(*seen)).difference(seen)
    return not causes.isdisjoint(structure.stages(*subjects)) and all(
        draw.name not in names_in(*seen) for draw in structure.draws_in(*subjects)
    )


FIGURES: Mapping[FigureName, Callable[[Reader, Topic], Diagram]] = {
    "tree": lambda reader, topic: tree(reader, topic, stages_of(reader, topic)),
    "sankey": lambda reader, topic: joint.sankey(reader, topic, sides_of(reader, topic, "sankey")),
    "table": lambda reader, topic: joint.table(reader, topic, sides_of(reader, topic, "table")),
    "venn": lambda reader, topic: joint.venn(
        reader, topic, events_of(reader, topic, "venn", (2, 3))
    ),
    "icons": lambda reader, topic: icons(reader, topic, events_of(reader, topic, "icons", (1, 2))),
    "bars": _bars,
    "contents": contents,
    "network": network,
    "convergence": convergence,
}
