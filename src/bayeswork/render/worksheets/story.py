"""A story's variables in words: how each comes by its value."""

from collections.abc import Iterator
from string import Formatter

from bayeswork.explain.notation import Dots, Infix, Name, Words
from bayeswork.explain.steps import Cell, Grid
from bayeswork.explain.symbols import value_math
from bayeswork.model.expressions import (
    Expr,
    Index,
    Literal,
    Ref,
    event_of,
    kind_of,
    walk,
)
from bayeswork.model.laws import (
    Branch,
    Certain,
    Density,
    Family,
    Law,
    Listed,
    Ranged,
    Rows,
    Within,
    branches,
    expressions_in,
    is_derived,
    parents_of,
)
from bayeswork.model.problem import Repeat, Variable
from bayeswork.model.wording import series
from bayeswork.render.blocks import Block, Paragraph
from bayeswork.render.worksheets.wording import in_numbers, named, refuse_long, whole

_TABLE_HEADINGS = {
    "urn": "drawn at random from the items counted in this table",
    "shares": "drawn with the probabilities in this table",
    "weights": "drawn with chances in proportion to the numbers in this table",
}
_MOST_COLUMNS = 8
_MOST_REPEATS_NAMED = 3
_REST = ("the rest",)


def variable_blocks(variable: Variable) -> Iterator[Block]:
    """A sentence on the variable, and a table or a line for each case that it has."""
    law, subject = variable.law, _subject(variable)
    after = _on_repeats(variable)
    if isinstance(law, Rows) and (table := _table(law)):
        heading, grid = table
        yield Paragraph((*subject, heading, ", according to ", *named(law.subjects), ".", *after))
        yield grid
    elif isinstance(law, Branch | Rows):
        yield Paragraph((*subject, "as follows.", *after))
        yield from (Paragraph((*case, "."), "remark") for case in _cases(law))
    else:
        yield Paragraph((*subject, *_phrase(law), ".", *after))


def _subject(variable: Variable) -> Words:
    """The start of the sentence, up to its verb."""
    repeat = variable.repeat
    if repeat is None:
        return (Name(variable.name), " is ")
    index = in_numbers(Index(repeat.index))
    if index in walk(*expressions_in(variable.law)):
        running = _run(repeat, None)
        one = Ref(variable.name, variable.kind, index)
        return ("For ", whole(index), " = ", *running, ": ", whole(one), " is ")
    return ("Each of ", *_run(repeat, variable), " is ")


def _run(repeat: Repeat, variable: Variable | None) -> Words:
    """The repeats of a variable, or only their numbers."""

    def one(at: int) -> Words:
        place = Literal(at)
        return (whole(Ref(variable.name, variable.kind, place) if variable else place),)

    first, last = repeat.first, repeat.last
    if last is not None and last - first < _MOST_REPEATS_NAMED:
        return series(map(one, range(first, last + 1)))
    return series([one(first), one(first + 1), (Dots(),), *([one(last)] if last else [])], ", ")


def _on_repeats(variable: Variable) -> Words:
    if variable.repeat is None or is_derived(variable.law):
        return ()
    if variable.repeat.replacement == "without":
        return (" They are drawn in turn, without replacement.",)
    causes = parents_of(variable.law)
    if variable.name in causes:
        return ()
    if any(isinstance(part, Listed) and part.style == "urn" for part in branches(variable.law)):
        return (" Each draw is put back before the next.",)
    given = (", given ", *series((Name(name),) for name in causes)) if causes else ()
    return (" They are independent", *given, ".")


def _phrase(law: Law) -> Words:
    """What follows "x is"."""
    match law:
        case Certain(value):
            return ("true just when " * _is_event(value), whole(value))
        case Listed():
            refuse_long(law.entries, "values", law.place)
            return _listed(law)
        case Ranged():
            return _ranged(law)
        case Family():
            return _family(law)
        case Density(formula, names, ranges):
            spans = (
                (Infix("<=", (whole(low), Name(name), whole(high))),)
                for name, (low, high) in zip(names, ranges, strict=True)
            )
            kind = "a joint density" if len(names) > 1 else "a density"
            return (f"drawn from {kind} proportional to ", whole(formula), " for ", *series(spans))
        case Within(inner, low, high):
            ends = (whole(low), " to ", whole(high))
            return (*_phrase(inner), ", truncated to the range from ", *ends)
        case Branch() | Rows():
            return ("(", *series(_cases(law), "; "), ")")
    raise AssertionError(law)


def _is_event(value: Expr) -> bool:
    return not isinstance(value, Literal) and kind_of(value) == "truth"


def _listed(law: Listed) -> Words:
    values = [value for value, _ in law.entries]
    weighed = [(whole(value), whole(weight)) for value, weight in law.entries if weight]
    match law.style:
        case "choice":
            return ("picked at random from ", *named(values), ", all equally likely")
        case "urn" if all(kind_of(value) == "label" for value in values):
            return ("drawn at random from ", *series((n, " ", value) for value, n in weighed))
        case "urn":
            return ("drawn at random from ", *series((n, " marked ", v) for v, n in weighed))
        case "weights":
            ratio = Infix(":", tuple(weight for _, weight in weighed))
            return (*named(values, " or "), ", with chances in the ratio ", ratio)
    shares: list[Words] = [(value, " with probability ", share) for value, share in weighed]
    shares += [("otherwise ", whole(value)) for value, weight in law.entries if weight is None]
    return series(shares, ", and ")


def _ranged(law: Ranged) -> Words:
    ends = (whole(law.first), " to ", whole(law.last))
    match law.first, law.step:
        case Literal(int()), Literal(1):
            span: Words = ("the whole numbers from ", *ends)
        case _:
            span = ("the numbers from ", *ends, " in steps of ", whole(law.step))
    if law.weight is None:
        return ("picked at random from ", *span, ", all equally likely")
    chance = (", the chance of ", Name(law.index), " being proportional to ", whole(law.weight))
    return ("one of ", *span, *chance)


def _family(law: Family) -> Words:
    family = law.declared
    arguments = family.by_name(map(whole, law.arguments))
    if family.story:
        pieces = Formatter().parse(family.story)
        return tuple(w for text, name, *_ in pieces for w in (text, arguments.get(name or "")) if w)
    given = ((f"{each.phrase} = ", arguments[each.name]) for each in family.parameters)
    return (f"drawn from the {family.title} distribution with ", *series(given))


def _cases(law: Branch | Rows) -> Iterator[Words]:
    if isinstance(law, Branch):
        cases = [(law.condition, law.then)]
    else:
        refuse_long(law.rows, "cases", law.place)
        cases = [(event_of(law.subjects, key), row) for key, row in law.rows]
    yield from (("If ", whole(condition), ": ", *_phrase(row)) for condition, row in cases)
    if law.otherwise is not None:
        yield ("Otherwise: ", *_phrase(law.otherwise))


def _table(law: Rows) -> tuple[str, Grid] | None:
    """Cases that all list their values in one way, with a column a value."""
    rows = [(values, row) for values, row in law.rows if isinstance(row, Listed)]
    styles = {row.style for _, row in rows}
    columns = dict.fromkeys(value for _, row in rows for value, _ in row.entries)
    if law.otherwise or len(rows) < len(law.rows) or len(columns) > _MOST_COLUMNS:
        return None
    if len(styles) != 1 or (heading := _TABLE_HEADINGS.get(styles.pop())) is None:
        return None
    refuse_long(rows, "cases", law.place)
    cells: list[tuple[Cell, ...]] = []
    for values, row in rows:
        weights = {value: (whole(w),) if w else _REST for value, w in row.entries}
        case = ((value_math(value),) for value in values)
        cells.append((*case, *(weights.get(column, ("0",)) for column in columns)))
    return heading, Grid((), tuple((whole(e),) for e in (*law.subjects, *columns)), tuple(cells))
