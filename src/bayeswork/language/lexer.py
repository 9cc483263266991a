"""Text to lines of tokens. A token is a leaf of the syntax tree, or a sign that names its form."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bayeswork.language import hints
from bayeswork.language.doubts import undoubted
from bayeswork.language.tokens import BRACKETS, END, with_signed_words
from bayeswork.model import limits
from bayeswork.model.numerals import NUMERAL
from bayeswork.model.spelling import WORD, plain_form
from bayeswork.model.syntax import RESERVED, Document, Node, new_node, too_deep

_WORDS = {word: word.lower() for word in RESERVED} | {"true": "truth", "false": "truth"}
_SPELLINGS = {
    "=": "= == := ≈",
    "!=": r"!= ≠ <> \ne \neq",
    "<=": r"<= =< ≤ ⩽ ≦ \le \leq",
    ">=": r">= ≥ ⩾ ≧ \ge \geq",
    "+": "+ ⁺",
    "-": "- − – ‐ ‑ ⁻",
    "*": r"* × · ⋅ ∗ \times \cdot",
    "/": "/ ÷ ⁄",
    "^": "^ **",
    "and": r"& && ∩ ∧ ⋂ \cap",
    "or": r"∪ ∨ ⋃ \cup",
    "in": r"∈ \in",
    "given": r"| ∣ │ \mid",
    "~": r"~ ∼ \sim",
    "¬": r"¬ \neg",
    "'": "' ′ ’ ᶜ",
}
_SIGNS = {sign: form for form, signs in _SPELLINGS.items() for sign in signs.split()}
_SIGNS |= {sign: sign for sign in [*"<>?!√", ".."]}

# Word processors end a line with any of these.
_BREAKS = r"\n\v\f\u2028\u2029"
_SPACE = rf"[^\S{_BREAKS}]"
_QUOTED = r"""
    "(?:[^"\n]|"")*+" | `(?:[^`\n]|``)*+` | [“”„"][^“”"\n]*+[“”"]
    | (?<![\w)\]'’′`ᶜ])['‘][^'’\n]++['’]
"""
_LINE_END = rf"(?:\#[^{_BREAKS}]*)?(?:[{_BREAKS}]|\Z)"
_TOKEN = re.compile(
    rf"""{_SPACE}*+(?:
      (?P<separator>,|:(?!=))
    | (?P<word>(?:non-)?{WORD}|∞)
    # A full stop that closes the line is no decimal point.
    | (?P<number>[$£€]?{NUMERAL}(?!(?<=\.){_SPACE}*+{_LINE_END})(?:{_SPACE}?%)?)
    | (?P<bracket>[][(){{}}])
    | (?P<newline>(?:\.{_SPACE}*+)?{_LINE_END}|;)
    | (?P<quoted>{_QUOTED})
    | (?P<several>⁻?[⁰¹²³⁴-⁹]+|[¼-¾⅐-⅞∉])
    | (?P<mod>%(?={_SPACE}?[0-9]))
    | (?P<at_least>=>(?={_SPACE}*[-−.0-9]))
    | (?P<sign>\.\.+|\*\*|&&|\|\||<>|[=!<>:]=|=[<>]|\\[a-z]+|.)
    )""",
    re.VERBOSE,
)
_PLAIN_GROUPS = frozenset({"separator", "word", "number", "quoted"})
_PROSE = re.compile(r"(?:[^\S\n]*+>.*(?:\n|\Z))++")
# A line may open with the number of an exercise's part: a), (b), (iv), 2.
_PART = r"(?:[a-h]|[ivx]{2,4}|[iv]|[0-9]{1,2})"
_MARGIN = re.compile(
    rf"""(?P<indent>{_SPACE}*+)
    (?:(?:\({_PART}\){_SPACE}|{_PART}[.)](?:{_SPACE}|(?=[PE]\()))
    {_SPACE}*+(?=[^\W\d])(?!(?:{"|".join(sorted(RESERVED))})\b))?""",
    re.VERBOSE,
)
_INVISIBLE = "[\ufeff\u200b\u00ad\u2060]"
# Full-width signs other than quotation marks, and the italics of a word processor's equations.
_STYLED = "[\uff01\uff03-\uff06\uff08-\uff3f\uff41-\uff5e\U0001d400-\U0001d7ffℎℙ]+"


class Line(NamedTuple):
    """The tokens of one statement or row, over however many lines, closed by an `end` token."""

    indent: int
    tokens: list[Node]


def document_of(text: str, origin: str = "") -> Document:
    """The text with one kind of line end, one spelling of each letter, and nothing invisible."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", text))
        if re.search(_STYLED, text):
            # Quotations, closed or not, comments and prose stay as they are.
            kept = rf"{_QUOTED} | [\#\"`“”„‘].* | ^[^\S\n]*+>.*"
            text = re.sub(f"(?mx){kept} | ({_STYLED})", _unstyled, text)
    return Document(text, origin)


def _unstyled(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[1]) if found[1] else found[0]


def lines_of(document: Document) -> Iterator[Line]:
    """Each line that says something, which `;` can end. A run of prose is one `>` token."""
    text, at, indent = document.text, 0, 0
    while at < len(text):
        opens_line = text[at - 1 : at] != ";"
        if opens_line and (prose := _PROSE.match(text, at)):
            said = "\n".join(re.findall("> ?(.*)", prose[0]))
            yield Line(0, [Node(">", (), said, document, at, prose.end())])
            at = prose.end()
            continue
        margin = _MARGIN.match(text, at)
        assert margin is not None
        if opens_line:
            indent = len(margin["indent"].expandtabs())
        tokens, at = _tokens(document, margin.end())
        if len(tokens) > 1:
            yield Line(indent, tokens)


def _tokens(document: Document, at: int) -> tuple[list[Node], int]:
    tokens: list[Node] = []
    opened: list[Node] = []
    has_signs = False
    for found in _TOKEN.finditer(document.text, at):
        group = found.lastgroup or ""
        start, end = found.span(group)
        form, text = _read(group, found[group])
        token = new_node((form, (), text, document, start, end))
        if group in _PLAIN_GROUPS:
            if found[group][0] == "€":
                undoubted(token)
            tokens.append(token)
            continue
        if group == "bracket":
            _pair_brackets(token, opened)
        elif group == "newline":
            if not opened:
                last = tokens[-1].end if tokens else start
                tokens.append(Node(END, (), "", document, last, last))
                return with_signed_words(tokens) if has_signs else tokens, end
            if text == ";":
                raise hints.unknown_sign(token)
            if document.text.startswith(">", end):
                break
            continue
        elif group == "several":
            tokens += _spelt_out(token, tokens)
            continue
        elif form in ("+", "-"):
            has_signs = True
        elif group == "sign" and (not form or (opened and text == "≈")):
            raise hints.unknown_sign(token)
        tokens.append(token)
    mend = f"close it with {BRACKETS[opened[-1].form]}"
    raise opened[-1].error("syntax", "this bracket is never closed", mend)


@lru_cache(maxsize=4096)
def _read(group: str, text: str) -> tuple[str, str]:
    """A token's form, which is empty for a sign that the language lacks, and its text."""
    match group:
        case "word":
            return _WORDS.get(text, "name"), "inf" if text == "∞" else plain_form(text)
        case "sign":
            return _SIGNS.get(text, ""), text
        case "number":
            return group, "".join(text.lstrip("$£€").split()).replace("_", "").replace("−", "-")
        case "quoted":
            mark = text[0]
            return "name" if mark == "`" else "label", text[1:-1].replace(mark * 2, mark)
        case "mod":
            return group, text
        case "at_least":
            return ">=", text
    return text, text


def _spelt_out(sign: Node, before: list[Node]) -> list[Node]:
    """The tokens that an exponent such as ⁻³, a fraction such as ½, or ∉ stands for."""
    plain = unicodedata.normalize("NFKC", sign.text)
    top, slash, bottom = plain.partition("⁄")
    if slash and before and before[-1].form == "number":
        mend = f"write ({before[-1].text} + {top}/{bottom}), or put * between them"
        raise sign.error("syntax", "this could be a mixed number or a product", mend)
    if slash:
        words = ["(", top, "/", bottom, ")"]
    elif plain == "∉":
        words = ["not", "in"]
    else:
        words = ["^", "-", plain[1:]] if plain[0] == "−" else ["^", plain]
    # Only the last has any width, so that the line's wording holds the sign once.
    *others, last = (sign._replace(form="number" if w.isdigit() else w, text=w) for w in words)
    return [*(token._replace(end=sign.start) for token in others), last]


def _pair_brackets(bracket: Node, opened: list[Node]) -> None:
    if bracket.form in BRACKETS:
        opened.append(bracket)
        if len(opened) > limits.NESTING:
            raise too_deep(bracket)
    elif not opened:
        raise bracket.error("syntax", "this bracket was never opened", "remove it, or open it")
    elif (wanted := BRACKETS[(opener := opened.pop()).form]) != bracket.form:
        cause = f"this {opener.form} is closed by {bracket.form}"
        raise opener.error("syntax", cause, f"close it with {wanted}")
