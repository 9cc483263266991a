"""The diagram that fits a question, where none is asked for."""

from fractions import Fraction

from bayeswork.explain.diagrams import bars
from bayeswork.explain.diagrams.catalogue import FIGURES, density_diagram, is_analysis, is_inference
from bayeswork.explain.diagrams.data import Diagram
from bayeswork.explain.diagrams.focus import Topic, topic_of
from bayeswork.explain.diagrams.network import network
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.explain.diagrams.subjects import (
    compared,
    stages_of,
)
from bayeswork.explain.diagrams.tree import fits_in
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    kind_of,
    names_in,
)
from bayeswork.model.network import Network
from bayeswork.model.questions import (
    Ask,
    AskCheck,
    AskIndependent,
    AskNumber,
    FigureName,
    Show,
)

# A figure that nobody asked for stays small.
_FITTED_STAGES, _FITTED_LEAVES, _FITTED_CELLS = 3, 18, 48
# Icons explain a test best where the condition is rare, but not too rare to see.
_RARE = (Fraction(1, 1000), Fraction(1, 20))


def fitting_diagram(reader: Reader, ask: Ask) -> Diagram | None:
    """The figure that best explains a question, if any can be drawn."""
    topic = topic_of(Show("bars", ask=ask))
    if not (names_in(*topic.mentioned) or is_analysis(ask)):
        return None
    try:
        if is_analysis(ask):
            from bayeswork.explain.diagrams.analyses.choosing import analysis_diagram

            return analysis_diagram(reader, ask)
        if curves := density_diagram(reader, topic):
            return curves
        if isinstance(reader.solver.problem.base, Network) and topic.event:
            return network(reader, topic)
        if reader.structure.is_vast(*topic.mentioned):
            return _cheap_diagram(reader, topic)
        return FIGURES[_fitting_figure(reader, topic)](reader, topic)
    except BayesworkError as error:
        if error.kind in ("limit", "unsupported", "model"):
            return None
        raise
    except OverflowError:
        return None


def _cheap_diagram(reader: Reader, topic: Topic) -> Diagram | None:
    """A figure that costs about as much as its answer did."""
    subjects = (compared(topic.event),) if topic.event else topic.subjects
    draws = reader.structure.draws_in(*subjects)
    is_root = draws == subjects and not any(map(reader.structure.parents, draws))
    if is_root or not isinstance(topic.ask, AskNumber | AskCheck | AskIndependent):
        return FIGURES["bars"](reader, topic)
    return bars.distribution(reader, topic, (topic.event,)) if topic.event else None


def _fitting_figure(reader: Reader, topic: Topic) -> FigureName:
    base = reader.solver.problem.base
    if topic.event is None:
        if topic.each or len(topic.subjects) == 1:
            return "bars"
        return "table" if len(topic.subjects) == 2 else "tree"
    stages = stages_of(reader, topic)
    truths = all(kind_of(stage) == "truth" for stage in stages)
    if len(stages) == 1:
        return "bars"
    is_chained = any(map(reader.structure.parents, reader.structure.draws_in(*stages)))
    if base and len(stages) <= 3 and (reader.can_count(stages, topic.evidence) or not is_chained):
        return "venn" if truths else "table"
    if len(stages) == 2 and is_inference(reader, topic, reader.structure.draws_in(topic.event)):
        if not truths and all(kind_of(stage) != "number" for stage in stages):
            return "sankey"
        prior = reader.solver.probability(topic.event)
        seen = tuple(one.subject for one in topic.evidence.observations)
        if (topic.event, *seen) == stages and isinstance(prior, Fraction):
            return "icons" if _RARE[0] <= prior <= _RARE[1] else "tree"
    if len(stages) <= _FITTED_STAGES and fits_in(_FITTED_LEAVES, reader, topic, stages):
        return "tree"
    if len(stages) == 2 and fits_in(_FITTED_CELLS, reader, topic, stages):
        return "table"
    return "bars"
