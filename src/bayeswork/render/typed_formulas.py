"""Formulas that a user typed in TeX. Each function gives None for one that must stay text."""

import re
from unicodedata import category

from math_core import LatexError, LatexToMathML

from bayeswork.model import limits

_MATHML = LatexToMathML()
# TeX is a programming language, so a formula may use only these, which do nothing but set type.
_COMMANDS = frozenset(
    r"""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi
    Omega frac dfrac tfrac binom dbinom tbinom sqrt sum prod int iint lim limits infty partial ell
    times cdot div pm mp ast circ le leq ge geq ne neq approx sim simeq equiv propto ll gg mid nmid
    perp parallel in notin subset subseteq supset supseteq cap cup bigcap bigcup setminus emptyset
    varnothing complement neg lnot land lor wedge vee forall exists to gets mapsto implies iff
    rightarrow leftarrow Rightarrow Leftarrow Leftrightarrow dots ldots cdots vdots ddots prime top
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr vert Vert lvert rvert langle rangle
    lfloor rfloor lceil rceil bar hat tilde vec dot overline underline widehat overbrace underbrace
    overset underset text textbf textit textrm mathrm mathbf mathit mathsf mathtt mathbb mathcal
    boldsymbol operatorname Pr log ln exp min max sup inf arg det sin cos tan bmod pmod quad qquad
    displaystyle begin{aligned} end{aligned} begin{cases} end{cases} begin{matrix} end{matrix}
    begin{pmatrix} end{pmatrix} begin{bmatrix} end{bmatrix} \ { } | , ; : ! % $ & # _
    """.split()  # noqa: SIM905 (a list of these would run to a hundred lines)
) | {" "}
_COMMAND = re.compile(r"\\((?:begin|end)\{\w+\}|[A-Za-z]+|.?)", re.DOTALL)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
_NAMED_BRACKET = re.compile(r"\\([lr])(?:[lr]?(?i:angle|brace|brack|ceil|floor|group|moustache))")


def mathml(formula: str, display: bool) -> str | None:
    if _is_too_deep(formula):
        return None
    try:
        return _MATHML.convert_with_local_state(formula, displaystyle=display)
    except LatexError:
        return None


def harmless_tex(formula: str, display: bool) -> str | None:
    """The formula in dollars, if it is well formed and does nothing but set type."""
    formula = " ".join(formula.split())
    harmless = _COMMANDS.issuperset(_COMMAND.findall(formula))
    if not harmless or re.search(r"\^\^|[%$#]", _COMMAND.sub("", formula)):
        return None
    if mathml(formula, display) is None:
        return None
    return f"$${formula}$$" if display else f"${formula}$"


def _is_too_deep(formula: str) -> bool:
    """The converter ends the process if it runs out of stack, and slows twofold an open bracket."""
    if sum(map(formula.count, "\\{^_")) > limits.FORMULA_SIGNS:
        return True
    open_by_group = [0]
    for token in _TOKEN.findall(formula):
        if token == "{":
            open_by_group.append(0)
        elif token == "}":
            open_by_group = open_by_group[:-1] or [0]
        else:
            open_by_group[-1] = max(0, open_by_group[-1] + _opens(token))
            if sum(open_by_group) > limits.FORMULA_BRACKETS:
                return True
    return False


def _opens(token: str) -> int:
    """1 for an opening bracket, -1 for a closing one, and otherwise 0."""
    if named := _NAMED_BRACKET.match(token):
        return 1 if named[1] == "l" else -1
    return {"Ps": 1, "Pe": -1}.get(category(token[-1]), 0)
