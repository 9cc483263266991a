"""What a learner most likely meant by text that does not parse."""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, takewhile

from bayeswork.model.checking.densities import unscaled
from bayeswork.model.checking.repeats import replaced
from bayeswork.model.errors import BayesworkError, nearest
from bayeswork.model.operations import COMPARISONS, OPPOSITE
from bayeswork.model.spelling import write
from bayeswork.model.syntax import COMMANDS, RESERVED, Node, refuse_comma_number

_ONE_A_LINE = "write one statement a line"
_WRAP = "to go on over several lines, put the whole in brackets"
_QUOTE = "to use it as a label put it in quotes, or as a name in `backticks`"
_IF = "if CONDITION then A else B"
_TRIGONOMETRIC = re.compile("(?i)(a|arc)?(sin|cos|tan|cot|sec|csc|cosec)h?|atan2")
_SIGN_MENDS = {
    "%": "a percentage is a number such as 5%, and a remainder is x mod 2",
    ";": "put commas between items",
    "||": 'write "or", or a single | for "given"',
    "=>": "write >=",
    "\\": 'write "A and not B" for a difference of events, and | for "given"',
    "≈": "write =, or a range such as x in 2.5..3.5",
    "⊕": "write xor",
    "∅": "write false",
    ".": "remove it, or put a name that holds it in `backticks`",
}
_SIGN_MENDS |= dict.fromkeys("$€£", "remove it")
_SIGN_MENDS |= dict.fromkeys("\u0304\u0305¯", 'write "not A" for a complement')
_OTHER_WORDS = {
    "equals": "=",
    "elif": "else if",
    "x": "*",
    "of": "*",
    "v": "or",
    "l": "|",
    "I": "|",
}
# A word that is plainly a number: a base, a function, or an x that is no times sign.
_AS_FACTOR = r"\w+[\^²³]|(?:ln|log\d*|exp|sqrt|abs)\(|x\b(?! +(?!for\b)[\w(.])"
_WORD_MENDS = {"nor": "neither A nor B", "are": "assume independent(A, B)"}
_WORD_MENDS |= {"independent": _WORD_MENDS["are"], "between": "x in 1..5"}
_WORD_MENDS |= dict.fromkeys(("with", "without"), '"with replacement" or "without replacement"')


def _between(found: re.Match[str]) -> str:
    subject, denied, low, high = found.groups()
    chain = f"{low} <= {subject} <= {high}"
    return f"write {f'not ({chain})' if denied else chain}, with < for an end left out"


def _ordered(found: re.Match[str]) -> str:
    subject, denied, words, bound = found.groups()
    sign = next(sign for phrase, sign in _ORDERS.items() if re.fullmatch(phrase, words))
    return f"write {subject} {OPPOSITE[sign] if denied else sign} {bound}"


def _exactly_one(found: re.Match[str]) -> str:
    events = [word for word in re.findall(r"\w+", found[1]) if word not in ("and", "or")]
    return f"write {' + '.join(events)} = 1" if events[2:] else f"write {' xor '.join(events)}"


def _run(found: re.Match[str]) -> str:
    listed = re.findall(_NUMBER, found[1])
    steps = {b - a for a, b in pairwise(map(Fraction, listed))} or {Fraction(1)}
    first, last, step = listed[0], found[2], steps.pop()
    if steps or not step:
        return "list every value, since a range has even steps"
    ends = f"{first}..{last}" if step > 0 else f"{last}..{first}"
    return f"write {ends}" + f" step {abs(step)}" * (abs(step) != 1)


def _density(found: re.Match[str]) -> str:
    name, formula, low, high, more = found.groups()
    if re.search(rf"[<≤] ?{name}|{name} ?[<>≤≥]", more + high):
        return f"join the pieces, as in {name} ~ density(if {name} < 1 then ... else ..., 0..2)"
    high = re.sub(r" (?:and )?(?:0|zero) (?:otherwise|elsewhere).*|\.?\s*$", "", high or "inf")
    rest = unscaled(formula, name)
    scaled = f"; it is scaled automatically, so {formula[0]} is left out" if rest else ""
    other = f", or {name.upper()} ~ the same if the questions say {name.upper()}" * name.islower()
    return f"write {name} ~ density({rest or formula}, {low}..{high}){other}{scaled}"


# Phrases that the language lacks, each with the line to type. The first to cover an error mends it.
_VALUE = r"(-?[\w.%/]+)"
_ATOM = r"(?:\w*(?:\((?:[^()]|\([^()]*\))*\)|\[[^][]*\])|[\w.]+%?)"
_TERM = rf"(?<![\w.])(?!(?:is|not?)\b)(-?{_ATOM}(?:(?: ?[-+*/^] ?| mod ){_ATOM})*)"
_IS = rf"{_TERM} (?:is )?(not? )?"
_ORDERS = {
    "at least": ">=",
    "(?:more|greater) than or equal to": ">=",
    "(?:more|greater) than": ">",
}
_ORDERS |= {"at most": "<=", "(?:less|fewer) than or equal to": "<=", "(?:less|fewer) than": "<"}
_NUMBER = r"-?\d+(?:\.\d+|/[1-9]\d*)?"
_PHRASES: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"{_IS}between {_TERM} and {_TERM}": _between,
    rf"{_IS}({'|'.join(_ORDERS)}) {_TERM}": _ordered,
    r"(\w+) ?= ?(\d+)\+(?= ?[)|])": r"write \1 >= \2",
    r"\bexactly one of (\w+(?:(?:, and|, or|,| and| or) \w+)+)": _exactly_one,
    r"\bfor \w+ in [^()]+ if ([^()]+)": (
        r'a "for" takes no "if"; in a sum or weights, make the term "if \1 then ... else 0"'
    ),
    r"\b(?:at least|at most|exactly) \w+ \w+": (
        "count the repeats, as in count(die = 6) >= 2, or write any(die = 6) for at least one"
    ),
    r"\b(any|all|count) (\w+)": r"name the repeats in brackets, as in \1(x = \2)",
    rf"\bf\((\w+)\) ?= ?(.+?)(?:,? (?:for|if|on)|,) {_VALUE} ?[<≤]=? ?\1 ?[<≤]=? ?([^,;<]+)(.*)": (
        _density
    ),
    rf"\bf\((\w+)\) ?= ?(.+?)(?:,? (?:for|if|on)|,) \1 ?[>≥]=? ?{_VALUE}()(.*)": _density,
    r"\bf\((\w+), ?(\w+)\) ?=.*": (
        r"write \1, \2 ~ density(FORMULA, 0..\2, 0..1), with your range for each in that order"
    ),
    r"\bif (\w+) ?==? ?(\w+)(?::| then|,) (\w+) ?~ ?(.+)": (
        r'write "\3 ~ given \1:", and indent a row for each case below it, as in "\2: \4"'
    ),
    r"^(\w+) ?\| ?(\w+)(?: ?= ?\w+)? ?~": (
        r'write "\1 ~ given \2:", and indent a row for each case below it'
    ),
    r"\bP\(([^()|]+)\) ?\| ?(?:P?\(([^()|]+)\)|([^()|;?]+?)(?= ?= ?(?:\d*[./%]|\?)| *[;?]| *$))": (
        r"write P(\1 | \2\3)"
    ),
    rf"({_ATOM}) (?:choose|C) ({_ATOM})": r"write C(\1, \2)",
    rf"((?:{_NUMBER}, ?)+)(?:\.{{2,}}|…),? ?({_NUMBER}|\w+)": _run,
    r"\bP\(\w+ ?= ?(\w+)\) ?=.* for \1\b": "state one fact for each value, a line each",
    r"\bare (?:not in)?dependent": "leave it out, since independence is never assumed",
    r"(?:^|[{(,]) *([^\W\d]\w* [\w ]*\w|\d+\+) ?:": r'write "\1" in quotes, if it is a label',
    r"(\d+) ?% ?(\d+)\b(?! ?%)": r"write \1 mod \2 for a remainder, or \1% * \2",
    r"([\d.]+) (?:out of|per) ([\d.]+)": r"write \1/\2",
    r"([\d.]+) per ?cent": r"write \1%",
    r"= ?([\d.]+) ?: ?([\d.]+)": (
        r"write \1/\2 for odds, \1/(\1 + \2) for their chance, or \1..\2 for a range"
    ),
    r"\b\d{1,3}(?:[ '’\u00a0\u202f]\d{3})+\b": lambda n: "write " + re.sub(r"\D", "", n[0]),
    r"\b(\d+) (\d+/\d+)": r"write (\1 + \2)",
    r"~=|=/=|/=": "write !=",
    r"([<>]) =": r"write \1=",
    r"(\w+) ?([-+])= ?(.+)": r"a name is defined once; write new_\1 = \1 \2 \3",
    r"//": "a comment starts with #, and floor(a / b) divides without a remainder",
    r"\\(?:bar|overline)\{(\w+)\}": r"write not \1",
    r"\\d?frac\{(\w+)\}\{(\w+)\}": r"write \1/\2",
    r"\\[a-z]{2,}": "write it without LaTeX",
}
_REACH = 120


def _refusal(token: Node, cause: str, mend: str) -> BayesworkError:
    """An error at the token, with a better mend if it stands in a phrase that we know."""
    place = token.place
    assert place is not None
    start = max(place.column - 1 - _REACH, 0)
    nearby, at = place.line_text[start : place.column + _REACH], place.column - 1 - start
    for pattern, line in _PHRASES.items():
        for found in re.finditer(pattern, nearby.partition(" #")[0]):
            if found.start() <= at <= found.end():
                mend = found.expand(line) if isinstance(line, str) else line(found)
                return token.error("syntax", cause, mend)
    return token.error("syntax", cause, mend)


def unknown_sign(token: Node) -> BayesworkError:
    sign = token.text
    if sign.startswith("..") or sign == "…":
        mend = "write 1..6 for the numbers from 1 to 6, and 0..0.5 for those up to a half"
        return _refusal(token, "a range has exactly two dots", mend)
    if sign in '"`“”„‘':
        return _refusal(token, "this quotation mark is never closed", "close it on this line")
    mend = _SIGN_MENDS.get(sign, f"remove it; {_QUOTE}")
    if sign.isprintable():
        return _refusal(token, f'"{sign}" has no meaning here', mend)
    cause = f"the unseen character U+{ord(sign):04X} has no meaning here"
    return token.error("syntax", cause, "delete it, or type the line again")


def missing_operand(before: Node | None, token: Node) -> BayesworkError:
    """`token` stands where a number, a name or a bracket should."""
    if before is None:
        return _bad_start(token)
    if token.form == "end":
        cause = f'the line ends after "{before.text}"'
        return _refusal(before, cause, f"finish it; {_WRAP}")
    if token.text in RESERVED:
        cause = f'"{token.text}" is a word of the language, and cannot stand here'
        return _refusal(token, cause, _QUOTE)
    if token.form == "?":
        return _refusal(token, 'a "?" can only close a question', "write P(A | B) = ?")
    cause = f'something is missing between "{before.text}" and "{token.text}"'
    mend = "put it in"
    if token.form in COMPARISONS and before.form in ("and", "or"):
        mend = f"name the variable again, as in x > 2 {before.text} x < 5"
    elif token.form == "given" and before.form != "(":
        mend += ", or write abs(x) for |x|"
    return _refusal(token, cause, mend)


def refuse_trigonometry(word: Node) -> None:
    """Refuse a word that is used as a function, if it is one such as sin."""
    if word.form == "name" and _TRIGONOMETRIC.fullmatch(word.text):
        mend = "if its value is a constant, put in the number"
        raise word.error("unsupported", "there are no trigonometric functions", mend)


def second_for(tokens: list[Node], word: Node, term: Node, *indices: Node) -> BayesworkError:
    """`word` brings in the second of two indices of `term`."""
    outer, inner = (f"for {write(index)}" for index in indices)
    mend = f"put one inside the other, as in sum(sum({write(term)} {inner}) {outer})"
    match tokens[:5], indices:
        case (one, Node(","), other, Node("~"), Node(text="weights")), (Node("in", (index, _)), _):
            given = replaced(Node("for", (term, indices[1])), index, one)
            mend = (
                f"draw one at a time: {write(one)} ~ weights(sum({write(term)} {inner}) {outer}), "
                f"and on the next line {write(other)} ~ weights({write(given)})"
            )
    return word.error("syntax", 'a "for" runs over only one index', mend)


def _bad_start(token: Node) -> BayesworkError:
    mends = {"given": 'write "observe ..." for evidence', "/": "a comment starts with #"}
    mend = mends.get(token.form, f"join it to the line above; {_WRAP}")
    return _refusal(token, f'a statement cannot start with "{token.text}"', mend)


def unexpected(left: Node, before: Node, token: Node, wanted: str) -> BayesworkError:
    """`token` follows the whole expression `left`, which ends with `before`."""
    if token.form in ("name", "number", "label", "truth", "(", "{", "not", "¬", "~"):
        return _side_by_side(left, before, token, wanted)
    if token.form == ",":
        refuse_comma_number(before._replace(end=token.end + 1))
    mends = {
        "given": '| means "given", once in a question, as in P(A | B and C); |x| is abs(x)',
        ",": f"{_ONE_A_LINE}, and join events with and",
        ":": 'indent a row under "given ...:" or "decide ...:"',
    }
    if wanted in ("then", "else"):
        ending = f"; {_WRAP}" if token.form == "end" else ""
        return _refusal(token, f'"{wanted}" is missing here', f"write {_IF}{ending}")
    if token.form in mends:
        return _refusal(token, f'"{token.text}" cannot stand here', mends[token.form])
    if wanted == "end":
        return _refusal(token, f'"{token.text}" cannot stand here', "remove it")
    return _refusal(token, f'"{wanted}" is missing here', "put it in")


def _side_by_side(left: Node, before: Node, token: Node, wanted: str) -> BayesworkError:
    one, other = before.text, token.text
    cause = f'"{other}" cannot follow "{one}" directly'
    assert token.document is not None
    after = token.document.text[token.end : token.end + _REACH]
    for word in (before, token):
        if word.is_word("sin", "cos") or (word is token and after.startswith("(")):
            refuse_trigonometry(word)
    is_defining = re.search(r"[=~] *$", token.document.text[max(left.start - 9, 0) : left.start])
    if wanted == "end" and left.form == "name" == token.form and not is_defining:
        return _refusal(token, cause, _opening_words(one, other))
    if token.form == "name" and before.end < token.start:
        if re.match(_AS_FACTOR, other + after):
            return _refusal(token, cause, f"write {one} * {other} to multiply")
        if other in _WORD_MENDS:
            return _refusal(token, cause, f"write {_WORD_MENDS[other]}")
        if meant := _OTHER_WORDS.get(other, other.lower() if other.lower() in RESERVED else ""):
            return _refusal(token, cause, f'did you mean "{meant}"?')
    if wanted in ("then", "else"):
        return _refusal(token, f'"{wanted}" is missing here', f"write {_IF}")
    if wanted == "end" and (before.form, token.form) == ("number", "name"):
        return _refusal(token, cause, f"write {one} * {other} to multiply, or leave out a unit")
    return _refusal(token, cause, _joined(before, token))


def _joined(before: Node, token: Node) -> str:
    one, other = before.text, token.text
    match before.form, token.form:
        case _, "~":
            return "only a name can be defined; if it is more than a word, put it in `backticks`"
        case "number", "number":
            return "put a comma or a sign between them"
        case "number", "name":
            return f'put a comma or * between them, or write "{other}: {one}" for a count'
        case "name" | "label", "number":
            return f"write {one}: {other} for a weight or a row, or {one} = {other}"
        case "name", "name" if one.lower() in RESERVED:
            return f'did you mean "{one.lower()} {other}"?'
        case "name", "name":
            return f'put a comma or "and" between them, or join them as {_one_word(before)}'
    return "write * between numbers, and a comma or a word such as and between events"


def _one_word(first: Node) -> str:
    """The run of words that starts here, as one name."""
    assert first.document is not None
    words = re.split(r"[^\w ]", first.document.text[first.start : first.start + _REACH])[0].split()
    return "_".join(takewhile(lambda word: word not in RESERVED, words)) or "one_word"


def _opening_words(one: str, other: str) -> str:
    if command := nearest(one, COMMANDS):
        return f'did you mean "{command}"?'
    if one.lower() in ("set", "print"):
        return f'leave out "{one}"'
    return f"a line of prose starts with >, and a name of two words is written {one}_{other}"
