"""Checking a named distribution, whose arguments may be named too."""

from bayeswork.model.checking import calls, densities
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.scope import suggestion
from bayeswork.model.expressions import Apply, Expr, Literal, is_constant
from bayeswork.model.families import FAMILIES
from bayeswork.model.families.formulas import filled, formula
from bayeswork.model.laws import Family, Law
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node, is_square
from bayeswork.model.values import Kind

_WORDS = {"μ": "mu", "σ": "sigma", "λ": "lambda", "α": "alpha", "β": "beta"}
_WORDS |= {"var": "variance", "std": "sd", "SD": "sd"}


def as_pair(node: Node) -> tuple[Node, Node] | None:
    """The two sides of `red: 3`, or of `red = 3`."""
    match node:
        case Node("pair", (key, value)) | Node("comparison", (key, Node("="), value)):
            return key, value
    return None


def need_numbers(call: Node, kind: Kind) -> None:
    if kind == "label":
        cause = f"{call.text}(...) does not give labels, but another branch of this variable does"
        raise call.error("model", cause, "check the spelling of the words in the other branches")


def named(checker: Checker, call: Node, kind: Kind) -> Law:
    need_numbers(call, kind)
    if call.text == "density":
        return densities.density(checker, call)
    arguments = _arguments(checker, call)
    if call.text == "bernoulli" and kind == "number":
        return Family("binomial", (Literal(1), *arguments), call.place)
    return Family(call.text, arguments, call.place)


def _arguments(checker: Checker, call: Node) -> tuple[Expr, ...]:
    family = FAMILIES[call.text]
    names, parameters = family.names, family.parameters
    meant = {word: each.name for each in parameters for word in each.also.split()}
    converted = {
        word: (each.name, each.conversion.formula)
        for each in parameters
        if each.conversion
        for word in each.conversion.words.split()
    }
    found: dict[str, Expr] = {}
    for at, node in enumerate(calls.arguments(call, names)):
        key, value = as_pair(node) or (Node("name", (), names[at]), node)
        word = _word(key)
        name, conversion = converted.get(word, (meant.get(word, word), "x"))
        if (
            name not in names
            and node.form == "comparison"
            and (key.parts or checker.knows(key.text))
        ):
            name, value = names[at], node
        if name not in names:
            cause = f'{call.text} has no argument "{write(key)}"'
            raise key.error("name", cause, suggestion(word, names, "arguments"))
        if name in found:
            mend = f"write {call.text}({', '.join(names)})"
            raise node.error("syntax", f'the argument "{name}" is given twice', mend)
        found[name] = _converted(checker.number(value), conversion, node)
        if name in ("sd", "sigma") and value is node:
            _refuse_variance(checker, node, name)
    return tuple(found[name] for name in names)


def _refuse_variance(checker: Checker, spread: Node, name: str) -> None:
    """Refuse `15^2` or `σ²/n` in the place of an sd, since that is how books write a variance."""
    top = spread.parts[0] if spread.form == "product" and spread.parts[1].form == "/" else spread
    if is_square(top) and (_word(top) == "variance" or is_constant(checker.number(top))):
        said = write(spread)
        mend = f"write sqrt({said}) if it is the variance, or {name}: {said}"
        raise spread.error("model", f"{said} looks like a variance, but the {name} goes here", mend)


def _word(key: Node) -> str:
    """What an argument is called, in the declarations' spelling. `σ²` is the variance."""
    if is_square(key) and _word(key.parts[0]) in ("sigma", "sd"):
        return "variance"
    return _WORDS.get(key.text, key.text)


def _converted(value: Expr, conversion: str, node: Node) -> Expr:
    result = filled(formula(conversion), {"x": value})
    if isinstance(result, Apply) and result is not value:
        return Apply(result.operator, result.operands, node.place)
    return result
