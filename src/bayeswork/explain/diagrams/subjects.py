"""What a figure is drawn of: what a `show` names, or what a question suggests."""

from collections.abc import Iterator

from bayeswork.explain.diagrams.focus import Topic
from bayeswork.explain.diagrams.reader import Reader, weight
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Expr,
    conjunction,
    conjuncts,
    equals,
    is_constant,
    kind_of,
)
from bayeswork.model.operations import COMPARISONS, CONNECTIVES


def stages_of(reader: Reader, topic: Topic) -> tuple[Expr, ...]:
    """The subjects, if named or several, or else the draws that lead up to the question."""
    structure = reader.structure
    if topic.named or len(topic.subjects) > 1:
        return tuple(draw for subject in topic.subjects for draw in structure.repeats(subject))
    if found := structure.stages(*topic.mentioned) or _all_stages(reader):
        return found
    raise BayesworkError("model", "nothing here is left to chance, so there is nothing to draw")


def _all_stages(reader: Reader) -> tuple[Expr, ...]:
    structure = reader.structure
    wholes = map(structure.whole, reader.solver.problem.variables)
    return structure.stages(*(draw for whole in wholes for draw in structure.repeats(whole)))


def sides_of(reader: Reader, topic: Topic, figure: str) -> tuple[Expr, ...]:
    """What goes down the side of a table or a Sankey diagram, and then what goes across."""
    found = stages_of(reader, topic)
    if not topic.named and len(found) > 2:
        mentioned = reader.structure.in_order(reader.structure.draws_in(*topic.mentioned))
        found = mentioned[:3] if len(mentioned) > 1 else (found[0], found[-1])
    if not topic.named and len(found) == 1:
        found = _with_another(reader, found)
    if len(found) < 2:
        raise wrong_subjects(f"{figure} needs two subjects", f"{figure}(box, ball)")
    return found


def _with_another(reader: Reader, found: tuple[Expr, ...]) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys((*found, *_all_stages(reader))))[:2]


def events_of(
    reader: Reader, topic: Topic, figure: str, counts: tuple[int, int]
) -> tuple[Expr, ...]:
    """As many events as the figure can draw."""
    for subjects in _ways_to_read(reader, topic):
        if len(subjects) <= counts[1]:
            found = _as_events(reader, topic, subjects, counts[1])
            if len(found) in counts:
                return found
    cause = "{} draws {} or {} events".format(figure, *counts)
    raise wrong_subjects(cause, f"{figure}(disease, positive)")


def _ways_to_read(reader: Reader, topic: Topic) -> Iterator[tuple[Expr, ...]]:
    found = stages_of(reader, topic)
    if topic.named or all(kind_of(stage) == "truth" for stage in found):
        yield found
    if topic.named:
        return
    asked = (topic.event,) if topic.event else topic.subjects
    seen = [one.subject for one in topic.evidence.observations if one.likelihood is None]
    if asked:
        yield tuple(dict.fromkeys(atom for one in (*asked, *seen) for atom in _atoms(one)))
        yield (*asked, conjunction(*seen)) if seen else asked
    yield _with_another(reader, (*asked, *found))


def _atoms(event: Expr) -> list[Expr]:
    if isinstance(event, Apply) and event.operator in CONNECTIVES:
        return [atom for operand in event.operands for atom in _atoms(operand)]
    return [event]


def _as_events(
    reader: Reader, topic: Topic, subjects: tuple[Expr, ...], most: int
) -> tuple[Expr, ...]:
    """A variable stands for its likeliest value, and for the next while there is room."""
    found: list[Expr] = []
    for at, subject in enumerate(subjects):
        if kind_of(subject) == "truth":
            found.append(subject)
            continue
        chances = reader.outcomes((subject,), topic.evidence)
        ranked = sorted(chances, key=lambda values: -weight(chances[values]))
        room = most - len(found) - len(subjects[at + 1 :])
        found += (equals(subject, value) for (value,) in (ranked[:-1] or ranked)[:room])
    return tuple(dict.fromkeys(found))


def compared(event: Expr) -> Expr:
    """The `x` of an event like `x > 3`, or else the event itself."""
    if isinstance(event, Apply) and event.operator == "not":
        return compared(event.operands[0])
    varying = set()
    for part in conjuncts(event):
        if not (isinstance(part, Apply) and part.operator in (*COMPARISONS, "in", "between")):
            return event
        varying |= {operand for operand in part.operands if not is_constant(operand)}
    return varying.pop() if len(varying) == 1 else event


def wrong_subjects(cause: str, example: str) -> BayesworkError:
    return BayesworkError("model", cause, mend=f"name them, as in {example}")
