"""A refusal as a terminal shows it: where, what, and how to mend it."""

from bayeswork.model.errors import BayesworkError, Place
from bayeswork.render.characters import chopped, width
from bayeswork.render.text import COLUMNS, Terminal

_MARGIN = "  "


def write(error: BayesworkError, terminal: Terminal) -> str:
    """
    >>> place = Place(3, 10, 3, "P(x[1] = rde)", "jars.bayes")
    >>> error = BayesworkError("name", 'no colour "rde"', place, 'did you mean "red"?')
    >>> print(write(error, Terminal()), end="")
    Error: no colour "rde"
    <BLANKLINE>
      jars.bayes, line 3
      3 | P(x[1] = rde)
        |          ^^^
    <BLANKLINE>
    Hint: did you mean "red"?
    """
    parts = [
        [terminal.styled(line, "error") for line in _wrapped(f"Error: {error.cause}", terminal)]
    ]
    if error.place:
        parts.append([_where(error.place, terminal), *_quoted(error.place, terminal)])
    if error.mend:
        parts.append(_wrapped(f"Hint: {error.mend}", terminal))
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def _where(place: Place, terminal: Terminal) -> str:
    """Never wrapped, so that a long path can be clicked or copied."""
    return _MARGIN + terminal.safe(", ".join(filter(None, (place.origin, f"line {place.line}"))))


def _wrapped(text: str, terminal: Terminal) -> list[str]:
    return [line for part in text.split("\n") for line in terminal.lines((part,), COLUMNS)]


def _quoted(place: Place, terminal: Terminal) -> list[str]:
    """The line, or a window on it, and carets under the place."""
    if not place.line_text.strip():
        return []
    gutter = f"{_MARGIN}{place.line} "
    room = COLUMNS - len(gutter) - 2
    text, start = place.line_text.rstrip(), max(place.column - 1, 0)
    before, after = terminal.safe(text[:start]), terminal.safe(text[start:])
    marked = width(terminal.safe(text[start : start + place.width]))
    more = terminal.safe("…")
    lead = max(room - width(after) - 1, room // 2)
    if width(before) > lead:
        before = more + chopped(before[::-1], lead - len(more))[0][::-1]
    left = room - width(before)
    if width(after) > left:
        after = chopped(after, left - len(more))[0] + more
    carets = terminal.styled("^" * max(1, min(marked, left)), "error")
    return [f"{gutter}| {before}{after}", f"{' ' * len(gutter)}| {' ' * width(before)}{carets}"]
