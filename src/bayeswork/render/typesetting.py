"""Mathematics set as a row of pieces, in any notation, and broken into lines.

Brackets, fractions and line breaks are decided here, once. A notation only spells things.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, TypeAlias, assert_never

from bayeswork.explain.notation import (
    Big,
    Call,
    Dots,
    Element,
    Fenced,
    Infix,
    Math,
    Name,
    Numeral,
    Over,
    Power,
    Prefix,
)
from bayeswork.model.precedence import ATOM, COMPARISON, GIVEN, PRODUCT, SIGN_BINDING
from bayeswork.render.characters import visible, width
from bayeswork.render.numerals import is_rounded, numeral_text

# A fraction holds together more tightly than the product that it stands in.
_BINDING = SIGN_BINDING | {"⇒": GIVEN - 1, "/": PRODUCT + 1, " ": ATOM}
_BINDING |= dict.fromkeys("≈∝~", COMPARISON)
_REGROUPING = frozenset({"-", "mod"})
_SIGNS = {"*": "×", "-": "−", "!=": "≠", "<=": "≤", ">=": "≥"}
_BIG_SIGNS = {"sum": "Σ", "product": "Π", "integral": "∫"}
_CONSTANTS = {"inf": "∞", "pi": "π"}
_SCIENTIFIC = re.compile(r"(?<![\d.])([\d.]++)[eE]\+?(-?\d+)")


class Piece(NamedTuple):
    """Something that is never broken. A line may break before it if it has a `grip`.

    The looser the grip on what comes before, the sooner the line breaks there.
    """

    markup: str
    width: int
    grip: int | None = None
    tall: bool = False
    rounded: bool = False

    def gripped(self, grip: int | None) -> "Piece":
        return Piece(self.markup, self.width, grip, self.tall, self.rounded)


Pieces: TypeAlias = list[Piece]


@dataclass(frozen=True, slots=True)
class Notation:
    """How one format spells the parts of a formula.

    `forms` has a `%` template for each thing that the format sets in two dimensions. Without
    them, or where a part is wider than `widest`, it is written along the line.
    """

    number: Callable[[str], str]
    name: Callable[[str], str]
    symbol: Callable[[str], str]
    operator: Callable[[str], str]
    bracket: Callable[[str, bool], str]
    forms: Mapping[str, str]
    widest: int = 0

    def set(self, math: Math) -> Pieces:
        match math:
            case Numeral():
                first, *rest = self._numeral(numeral_text(math))
                return [first._replace(rounded=is_rounded(math)), *rest]
            case Name(text):
                text = visible(text)
                return [Piece(self.name(text), width(text))]
            case Dots():
                return self._symbol("…")
            case Infix(operator, shown=parts):
                operands = [self._operand(operator, part, n) for n, part in enumerate(parts)]
                return self._joined(operator, operands)
            case Prefix(operator, operand):
                sign = "−" if operator == "-" else f"{operator} "
                return self._symbol(sign) + self._tight(operand, _BINDING["^"])
            case Over():
                return self._over(math)
            case Power(base, exponent):
                lower = self._tight(Fenced(base) if _is_percentage(base) else base, ATOM)
                return self._raised("power", lower, self.set(exponent)) or (
                    lower + self._symbol("^") + self._tight(exponent, ATOM)
                )
            case Element(base, index):
                name, at = self.set(base), self.set(index)
                return self._raised("element", name, at) or name + self._fenced(at, "[]")
            case Call():
                return self._call(math)
            case Fenced(inner, brackets):
                return self._fenced(self.set(inner), brackets)
            case Big():
                return self._big(math)
            case _:
                assert_never(math)

    def _symbol(self, text: str) -> Pieces:
        return [Piece(self.symbol(text), width(text))]

    def _numeral(self, text: str) -> Pieces:
        if text.startswith("-"):
            return self._symbol("−") + self._numeral(text[1:])
        if text in _CONSTANTS:
            return self._symbol(_CONSTANTS[text])
        top, slash, bottom = text.partition("/")
        if slash and (stacked := self._stacked("over", self._numeral(top), self._numeral(bottom))):
            return stacked
        if self.forms and (scientific := _SCIENTIFIC.fullmatch(text)):
            tens = self._raised("power", self._numeral("10"), self._numeral(scientific[2]))
            return _unbroken(self._joined("*", [self._numeral(scientific[1]), tens]))
        return [Piece(self.number(text), len(text))]

    def _operand(self, operator: str, part: Math, position: int) -> Pieces:
        outer, inner = _BINDING[operator], _binding(part)
        pieces = self.set(part)
        if operator == " " or (self.forms and len(pieces) == 1 and isinstance(part, Over)):
            return pieces
        regroups = isinstance(part, Infix) and (operator in _REGROUPING or part.operator == "mod")
        needed = inner < outer or (inner == outer and position > 0 and regroups)
        # These add nothing to the meaning, but a reader looks for them.
        expected = (
            (operator == "or" and inner == _BINDING["and"])
            or (operator in ("*", "mod") and isinstance(part, Over) and not _is_fraction(part))
            or (outer >= _BINDING["+"] and position > 0 and _is_negative(part))
        )
        return self._fenced(pieces) if needed or expected else pieces

    def _joined(self, operator: str, operands: Sequence[Pieces], grip: int = 0) -> Pieces:
        sign, grip = _SIGNS.get(operator, operator), grip or _BINDING[operator]
        between = Piece(self.operator(sign), width(sign) + 2, grip)
        joined: Pieces = []
        for operand in operands:
            if joined and operator == ",":
                joined += [between._replace(grip=None, width=2), Piece("", 0, grip)]
            elif joined:
                joined.append(between)
            joined += operand
        return joined

    def _tight(self, math: Math, binding: int) -> Pieces:
        pieces = self.set(math)
        return self._fenced(pieces) if _binding(math) < binding or _is_negative(math) else pieces

    def _fenced(self, inner: Pieces, brackets: str = "()") -> Pieces:
        tall = any(piece.tall for piece in inner)
        opening, closing = (Piece(self.bracket(sign, tall), 1, tall=tall) for sign in brackets)
        deeper = (p if p.grip is None else p.gripped(p.grip + ATOM + 1) for p in inner)
        return [opening, *deeper, closing]

    def _stacked(self, form: str, *parts: Pieces) -> Pieces:
        """The parts one above another, or nothing if this notation cannot set them so."""
        widest = max(map(total_width, parts))
        if form not in self.forms or widest > self.widest:
            return []
        whole = _fused(self.forms[form] % tuple(map(markup, parts)), *chain(*parts))
        return [whole._replace(width=widest + 1, tall=True)]

    def _raised(self, form: str, base: Pieces, script: Pieces) -> Pieces:
        if form not in self.forms:
            return []
        # A base too long for a line must still break, so the script goes on its last bracket.
        cut = 0 if total_width(base) <= self.widest else len(base) - 1
        under = base[cut:]
        whole = _fused(self.forms[form] % (markup(under), markup(script)), *under, *script)
        return [*base[:cut], whole._replace(tall=any(piece.tall for piece in under))]

    def _over(self, over: Over) -> Pieces:
        if "over" in self.forms:
            # A fraction within a fraction is easier to read with a slash.
            flat = replace(self, forms={k: form for k, form in self.forms.items() if k != "over"})
            if stacked := self._stacked("over", flat.set(over.top), flat.set(over.bottom)):
                return stacked
        if _is_fraction(over):
            return self.set(over.top) + self._symbol("/") + self.set(over.bottom)
        factors = over.top.parts if isinstance(over.top, Infix) else (over.top,)
        plain = all(_binding(factor) > _BINDING["/"] for factor in factors)
        top = self._tight(over.top, _BINDING["*" if plain else "^"])
        quotient = [top, self._tight(over.bottom, _BINDING["^"])]
        return self._joined("/", quotient, grip=_BINDING["*"])

    def _call(self, call: Call) -> Pieces:
        arguments = [self.set(argument) for argument in call.arguments]
        if call.function in ("C", "sqrt") and (stacked := self._stacked(call.function, *arguments)):
            return stacked
        if call.function == "factorial":
            return self._tight(call.arguments[0], ATOM) + self._symbol("!")
        return self.set(Name(call.function)) + self._fenced(self._joined(",", arguments))

    def _big(self, big: Big) -> Pieces:
        sign = self._symbol(_BIG_SIGNS[big.operator])
        body = self._tight(big.body, _BINDING["*"])
        below: Math | None = big.variable
        if big.operator == "integral":
            body = self._joined(" ", [body, self._symbol("d") + self._tight(big.variable, ATOM)])
            below = big.limits[0] if big.limits else None
        elif big.limits:
            below = Infix("=", (big.variable, big.limits[0]))
        ends = [self.set(end) for end in (below, big.limits and big.limits[1]) if end]
        if ends:
            form = ("side " if big.operator == "integral" else "") + f"limits {len(ends)}"
            along = sign + self._fenced(self._joined("..", ends), "[]")
            sign = self._stacked(form, sign, *ends) or along
        return [*sign, Piece(self.operator(" "), 1), *body]


def _binding(math: Math) -> int:
    match math:
        case Infix(parts=(only,)):
            return _binding(only)
        case Infix(operator) | Prefix("not" as operator):
            return _BINDING[operator]
        case Over():
            return _BINDING["/"]
        case Numeral() if "/" in (text := numeral_text(math)) or _SCIENTIFIC.search(text):
            return _BINDING["/"]
        case Power():
            return _BINDING["^"]
        case Big():
            return _BINDING["+"]
    return ATOM


def _is_fraction(over: Over) -> bool:
    parts = (over.top, over.bottom)
    return all(isinstance(part, Numeral) and numeral_text(part).isdigit() for part in parts)


def _is_percentage(math: Math) -> bool:
    return isinstance(math, Numeral) and math.text.endswith("%")


def _is_negative(math: Math) -> bool:
    match math:
        case Numeral():
            return numeral_text(math).startswith("-")
        case Prefix(operator):
            return operator == "-"
    return False


def _fused(text: str, *pieces: Piece) -> Piece:
    return Piece(text, total_width(pieces), rounded=any(piece.rounded for piece in pieces))


def _unbroken(pieces: Pieces) -> Pieces:
    return [piece.gripped(None) for piece in pieces]


def markup(pieces: Iterable[Piece]) -> str:
    return "".join(piece.markup for piece in pieces)


def total_width(pieces: Iterable[Piece]) -> int:
    return sum(piece.width for piece in pieces)


def broken(pieces: Pieces, room: int) -> list[Pieces]:
    """Lines of at most `room`, broken where the grip is loosest. A longer piece stands alone."""
    grips = [piece.grip for piece in pieces[1:] if piece.grip is not None]
    if not grips or total_width(pieces) <= room:
        return [pieces]
    loosest = min(grips)
    starts = [0, *(at for at, piece in enumerate(pieces) if at and piece.grip == loosest)]
    lines: list[Pieces] = []
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        run = pieces[start:end]
        if lines and total_width(lines[-1]) + total_width(run) <= room:
            lines[-1] += run
        else:
            lines += broken(run, room)
    return lines


def _spaced(sign: str) -> str:
    return {",": ", ", "..": "..", " ": " "}.get(sign, f" {sign} ")


# A negative number keeps the keyboard's sign, so that it can be pasted into other programs.
LINEAR = Notation(str, str, lambda sign: sign.replace("−", "-"), _spaced, lambda sign, _: sign, {})


def plain_text(*words: str | Math) -> str:
    """Words and mathematics on one line.

    >>> plain_text("so ", Over(Infix("-", (Numeral(1), Name("p"))), Numeral(2)))
    'so (1 − p) / 2'
    """
    return "".join(visible(w) if isinstance(w, str) else markup(LINEAR.set(w)) for w in words)
