"""Everything that the language can state, from Python objects.

>>> jar = draw("jar", choice("A", "B"))
>>> ball = draw("ball", given(jar, {"A": urn(red=3, blue=1), "B": "blue"}))
>>> P(jar, given=ball == "blue")
P(jar | ball = "blue")
"""

import os
import warnings
from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, Protocol

from bayeswork.api.terms import Key, Line, as_set, compound, pairs, term
from bayeswork.api.terms import Term as Term
from bayeswork.language.parser import parse
from bayeswork.language.shorthands import written_out
from bayeswork.model.checking.calls import FUNCTIONS, LAWS, MEASURES, QUESTIONS
from bayeswork.model.errors import BayesworkError
from bayeswork.model.syntax import Keyword, Node, Statement, function_name


def name(word: str) -> Term:
    """A name that is defined elsewhere: an event of the facts, a column, a node or an index."""
    if not isinstance(word, str) or not word:
        mend = 'give it first, as in draw("die", choice(range(1, 7)))'
        raise BayesworkError("name", f"a name must be a string, not {word!r}", mend=mend)
    return Term(Node("name", (), word))


def names(*words: str) -> tuple[Term, ...]:
    return tuple(map(name, words))


REST = name("rest")


def _line(keyword: Keyword, *parts: object) -> Line:
    terms = [term(part) for part in parts]
    return Line(Statement(keyword, tuple(part.node for part in terms)), terms)


def _defined(word: str, definition: Line) -> Term:
    return Term(name(word).node, definition=definition)


def _target(word: str, repeats: object, index: Term | None) -> Term:
    if repeats is None and index is None:
        return name(word)
    if isinstance(repeats, EllipsisType) and index is None:
        return compound("index", text=name(word).node.text)
    extent = span(1, float("inf")) if repeats is ... else term(repeats)
    if index is not None:
        extent = compound("in", index, extent if extent.node.form == "range" else span(1, extent))
    return name(word)[extent]


def draw(
    word: str,
    law: object,
    repeats: object = None,
    *,
    index: Term | None = None,
    replacement: bool | None = None,
) -> Term:
    """`word ~ law`. `repeats` is a number of them, or `...` for as many as are mentioned."""
    if replacement is not None:
        law = compound("replacement", law, text="with" if replacement else "without")
    return _defined(word, _line("~", _target(word, repeats, index), law))


def draw_jointly(words: Sequence[str], law: Term) -> tuple[Term, ...]:
    """`x, y ~ density(...)`."""
    definition = _line("~", *names(*words), law)
    return tuple(_defined(word, definition) for word in words)


def define(
    word: str, meaning: object, repeats: object = None, *, index: Term | None = None
) -> Term:
    """`word = meaning`: a constant, a list, a derived variable or a named answer."""
    return _defined(word, _line("=", _target(word, repeats, index), meaning))


def declare(word: str, values: object) -> Term:
    """`word in {values}`: a variable of the facts."""
    return _defined(word, _line("in", name(word), as_set(values)))


def decide(
    word: str,
    *,
    utility: Mapping[str, object] | None = None,
    loss: Mapping[str, object] | None = None,
) -> Term:
    """A decision, with the utility or else the loss of each option."""
    if (utility is None) == (loss is None):
        mend = 'write decide("action", utility={...}) or decide("action", loss={...})'
        raise BayesworkError("model", "a decision goes by utility or by loss", mend=mend)
    rows = given(name(word), utility or loss or {})
    by = name("loss" if utility is None else "utility")
    return _defined(word, _line("decide", name(word), by, rows))


def _several(things: object) -> Sequence[object]:
    return things if isinstance(things, list | tuple) else (things,)


def given(subjects: object, rows: Mapping[Key, object], otherwise: object = None) -> Term:
    """A law for each case of one subject, or of a tuple of them with tuples for keys."""
    cases = [(_several(case), law) for case, law in rows.items()]
    cases += [] if otherwise is None else [((), otherwise)]
    written = (compound("pair", compound("keys", *case), law) for case, law in cases)
    return compound("rows", compound("keys", *_several(subjects)), *written)


def when(condition: object, then: object, otherwise: object) -> Term:
    """`if condition then ... else ...`, between values or between distributions."""
    last = term(otherwise)
    whole = compound("if", condition, then, last)
    if last.node.form == "if":
        whole.node = Node("if", whole.node.parts[:2] + last.node.parts)
        whole.depth = max(last.depth, compound("if", condition, then).depth)
    return whole


def span(first: object, last: object, step: object = None) -> Term:
    """`first..last`, with both ends in it."""
    return compound("range", first, last, *([] if step is None else [step]))


def either(*events: object) -> Term:
    """The event that at least one of these happens. Inside `P` it cannot be misread as "given"."""
    union = compound("or", *events) if events else term(False)
    return Term(union.node._replace(text="either"), (union,))


class _Function(Protocol):
    def __call__(self, *arguments: object, **named: object) -> Term: ...


def _function(word: str) -> _Function:
    def call(*arguments: object, **named: object) -> Term:
        each = [compound("each", subject) for subject in _several(named.pop("each", ()))]
        evidence = [*_several(named.pop("given", ())), *each]
        parts: list[object] = []
        for argument in arguments:
            parts += pairs(argument) if isinstance(argument, Mapping) else [argument]
        parts += [compound("pair", name(key), value) for key, value in named.items()]
        parts += [compound("given", *evidence)] if evidence else []
        whole = compound("call", *parts, text=function_name(word))
        whole.node = written_out(whole.node, lambda text: parse(text)[0].parts[0])
        if word in ("P", "odds") and len(parts) == 1:
            _warn_of_bar(whole.node.parts[0])
        return whole

    call.__name__ = call.__qualname__ = word
    call.__doc__ = (
        f"The language's `{word}(...)`. A question takes `given=` and `each=` for its bar."
    )
    return call


def _names_in(event: Node) -> set[str]:
    return {node.text for node in event.walk() if node.form in ("name", "index")}


def _warn_of_bar(event: Node) -> None:
    if event.form != "or" or event.text:
        return
    if _names_in(event.parts[0]) != _names_in(event.parts[-1]):
        advice = 'in Python | means "or"; write P(A, given=B), or P(either(A, B)) if "or" is meant'
        warnings.warn(advice, stacklevel=3)


minimum, maximum, exclusive = map(_function, ("min", "max", "exclusive"))
Cov, Corr, ceil, nPr, log2, log10 = map(_function, ("Cov", "Corr", "ceil", "nPr", "log2", "log10"))

if TYPE_CHECKING:
    # Type checkers and editors cannot read the tables. A name left out here still works.
    choice = urn = weights = density = bernoulli = binomial = hypergeometric = _function("")
    geometric = negative_binomial = beta_binomial = poisson = uniform = normal = _function("")
    beta = gamma = exponential = lognormal = student_t = cauchy = pareto = _function("")
    chi_squared = fisher_f = weibull = laplace = logistic = triangular = _function("")
    floor = sqrt = exp = log = factorial = C = _function("")
    P = odds = E = Var = SD = f = median = quantile = mode = interval = credible = _function("")
    updates = independent = best = utility = loss = value = strategy = _function("")
    why = sensitivity = _function("")
else:
    # Python's own `abs` works on a term, and `n` is below.
    _WORDS = {*LAWS, *FUNCTIONS, *MEASURES, *QUESTIONS} - {"abs", "n"}
    globals().update({word: _function(word) for word in _WORDS})


def n(*events: object, given: object = ()) -> Term:
    """The number of cases in which these happen; with none, of all the cases."""
    return _function("n")(*events or (name("all"),), given=given)


def observe(event: Term) -> Line:
    """`observe event`, where `x == ["H", "T"]` is the next repeats of x."""
    return _line("observe", event)


def observe_from(repeats: Term, file: str | os.PathLike[str], column: str | None = None) -> Line:
    return _line("observe from", repeats, os.fspath(file), *([] if column is None else [column]))


def observe_likelihood(subject: Term, likelihoods: Mapping[Key, object]) -> Line:
    return _line("observe likelihood", subject, likelihoods)


def assume(assumption: Term) -> Line:
    """`assume(independent(A, B))` or `assume(exclusive(A, B))`."""
    return _line("assume", assumption)


def check(claim: Term) -> Line:
    return _line("check", claim)


def show(figure: str, *subjects: object, given: object = (), each: object = ()) -> Line:
    return _line("show", _function(figure)(*subjects, given=given, each=each))


def cases(file: str | os.PathLike[str], weight: str | int | None = None) -> Line:
    return _line("cases", os.fspath(file), *([] if weight is None else [weight]))


def network(file: str | os.PathLike[str]) -> Line:
    return _line("network", os.fspath(file))


def vary(constant: Term, values: object) -> Line:
    return _line("vary", constant, as_set(values))


def require(condition: Term) -> Line:
    return _line("require", condition)


def prose(markdown: str) -> Line:
    return _line(">", markdown)


if not TYPE_CHECKING:
    __all__ = ["REST", "Term"] + [
        word
        for word, thing in sorted(globals().items())
        if getattr(thing, "__module__", "") == __name__ and not word.startswith("_")
    ]
