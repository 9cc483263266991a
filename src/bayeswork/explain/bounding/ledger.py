"""The facts as lines `quantity = number`, and the sum of lines that proves a value or a bound."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bayeswork.engine.facts.algebra import Algebra, NonlinearError, expanded, sides
from bayeswork.engine.facts.cone import Condition, Cone
from bayeswork.engine.facts.conflicts import stated
from bayeswork.engine.facts.proofs import Proof, prove
from bayeswork.engine.facts.simplex import Form, Tableau, mix, value_at
from bayeswork.engine.facts.system import Premise, System
from bayeswork.explain.arithmetic import value_of
from bayeswork.explain.bounding.regions import Regions
from bayeswork.explain.bounding.sides import COMPARISON, Side, Term, at_end, heading, summed, whole
from bayeswork.explain.notation import Fenced, Infix, Math, Numeral
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import to_math, value_math
from bayeswork.model.bases import Independence
from bayeswork.model.expressions import Apply, Expr, Literal, is_constant, number, walk
from bayeswork.model.numbers import Exact, Number, simplest
from bayeswork.model.problem import Problem

_MOST_LINES = 24
_MOST_ENTRIES = 12_000
_SIDE_OF: dict[str, Side] = {"=": 0, "<": 1, "<=": 1, ">": -1, ">=": -1}
_OPPOSITE: dict[Side, Side] = {-1: 1, 0: 0, 1: -1}


class TooLongError(Exception):
    """An argument that nobody would want to read."""


@dataclass(frozen=True, slots=True)
class _Line:
    """`quantity`, whose form is `form`, has `numbers` as its one value or its limit on one side."""

    quantity: Math
    form: Form
    side: Side
    numbers: Math
    premise: Premise
    # For a conditional multiplied out: its condition, the size of that, and the lines that fix it.
    times: tuple[Expr, Exact, Sequence["_Line"]] | None = None
    # False where the condition is open, so that the line is a difference and its number 0.
    plain: bool = True


class Ledger:
    """Argues within one system, in counts if it has any and otherwise in probabilities."""

    def __init__(self, problem: Problem, system: System, regions: Regions) -> None:
        self._problem = problem
        self._system = system
        self._atoms = atoms = system.atoms
        self._regions = regions
        self._unit = regions.unit
        self._no_facts = Cone(atoms.width, range(atoms.width), atoms.overlaps())

    def given(self, expr: Expr, side: Side, end: Number) -> list[Step]:
        """The step that quotes a fact, if one says just this."""
        for premise in self._system.premises:
            quantity, held, constant = _reading(premise)
            if (quantity, held) == (expr, side) and number(constant) == end:
                subject, numbers = at_end(self._math(expr), side), _numbers(constant)
                if isinstance(premise.fact, Independence):
                    title = (f"Independence: {stated(premise.fact)}",)
                    return [Step("independence", title, subject, None, numbers, end)]
                title = ("Given" if premise.fact else "Found above",)
                return [Step("given", title, subject, None, numbers, end)]
        return []

    def argue(self, expr: Expr, side: Side, bound: Exact, *, plainly: bool = False) -> list[Step]:
        """Why a sum over regions has this value or bound; no steps if the expression is not one."""
        if self._atoms.width * len(self._system.premises) > _MOST_ENTRIES:
            raise TooLongError
        if self._atoms.leaves or self._system.rounded or self._form_of(expr) is None:
            return []
        return self._argued(expr, side, bound, [x for x in self._lines if x.plain or not plainly])

    def _math(self, expr: Expr) -> Math:
        return to_math(expr, self._problem)

    def _value(self, line: _Line) -> Exact:
        return self._atoms.exact(value_of(line.numbers))

    def _form_of(self, expr: Expr) -> Form | None:
        """The expression as a sum over regions, if it is one whatever the facts are."""
        try:
            top, bottom = Algebra(self._atoms, self._no_facts).ratio(expanded(expr))
        except (NonlinearError, ZeroDivisionError):
            return None
        scale = self._no_facts.fixed_ratio(self._unit, bottom)
        return None if scale is None else mix((scale, top))

    @cached_property
    def _lines(self) -> list[_Line]:
        """Each conditional is multiplied out as soon as earlier lines fix its condition."""
        lines: list[_Line] = []
        waiting = self._system.premises
        while waiting:
            equal = [line for line in lines if not line.side]
            known = Tableau((*self._atoms.overlaps(), *(self._condition(x).form for x in equal)))
            read = [self._direct(p) or self._multiplied(p, equal, known) for p in waiting]
            if not any(read):
                return lines + [self._balanced(premise) for premise in waiting]
            lines += filter(None, read)
            waiting = [premise for premise, line in zip(waiting, read, strict=True) if not line]
        return lines

    def _direct(self, premise: Premise) -> _Line | None:
        quantity, side, constant = _reading(premise)
        if (form := self._form_of(quantity)) is None:
            return None
        return _Line(whole(self._math(quantity)), form, side, _numbers(constant), premise)

    def _multiplied(self, premise: Premise, equal: Sequence[_Line], known: Tableau) -> _Line | None:
        quantity, side, constant = _reading(premise)
        if not (parts := self._regions.fraction(quantity)):
            return None
        (top, _), (bottom, _) = (sides(self._atoms, part) for part in parts)
        size = self._system.cone.fixed_ratio(bottom, self._unit)
        if size is None or known.reduced(mix((1, bottom), (-size, self._unit)))[1]:
            return None
        numbers = value_math(simplest(size * number(constant)))
        return _Line(self._math(parts[0]), top, side, numbers, premise, (parts[1], size, equal))

    def _balanced(self, premise: Premise) -> _Line:
        """A premise with everything on one side."""
        quantity, side, constant = _reading(premise)
        if parts := self._regions.fraction(quantity):
            excess = Apply("-", (parts[0], Apply("*", (constant, parts[1]))))
            if (form := self._form_of(excess)) is not None:
                return _Line(
                    whole(self._math(excess)), form, side, Numeral(0), premise, plain=False
                )
        count = value_at(premise.condition.form, self._atoms.individual)
        form = mix((1, premise.condition.form), (-count, self._atoms.individual))
        if (terms := self._regions.terms(form)) is None:
            raise TooLongError
        held: Side = -1 if side else 0
        return _Line(whole(summed(terms)), form, held, Numeral(-count), premise, plain=False)

    def _condition(self, line: _Line) -> Condition:
        excess = mix((1, line.form), (-self._value(line), self._unit))
        return Condition(mix((-line.side, excess)), ">=") if line.side else Condition(excess)

    def _argued(self, expr: Expr, side: Side, bound: Exact, lines: Sequence[_Line]) -> list[Step]:
        form, sign = self._form_of(expr), side or 1
        assert form is not None
        for line in lines:
            if line.plain and (line.form, line.side, self._value(line)) == (form, side, bound):
                quoted = self.given(_reading(line.premise)[0], side, bound)
                return list(self._source(line)) or quoted
        excess = mix((sign, form), (-sign * bound, self._unit))
        proof = prove(self._atoms, [self._condition(line) for line in lines], excess)
        if proof is None or len(proof.multiples) > _MOST_LINES:
            raise TooLongError
        used = [(sign * m * (-lines[at].side or 1), lines[at]) for at, m in proof.multiples.items()]
        if side or not (proof.spare or any(line.side for _, line in used)):
            sources = [step for _, line in used for step in self._source(line)]
            return [*sources, *self._summed(self._math(expr), side, bound, used, proof)]
        meet = Step("squeeze", ("The bounds meet",), self._math(expr), None, Numeral(bound), bound)
        return [*self._argued(expr, -1, bound, lines), *self._argued(expr, 1, bound, lines), meet]

    def _summed(
        self,
        quantity: Math,
        side: Side,
        bound: Exact,
        used: Sequence[tuple[Exact, _Line]],
        proof: Proof,
    ) -> Iterator[Step]:
        spare = mix((-side, proof.spare))
        constant = bound - sum(multiple * self._value(line) for multiple, line in used)
        constant += value_at(spare, self._atoms.individual)

        def terms(written: Callable[[_Line], Math]) -> list[Term]:
            lines: list[Term] = [(multiple, written(line)) for multiple, line in used]
            return [(constant, None), *lines] if constant > 0 else [*lines, (constant, None)]

        known, remark = terms(lambda line: line.quantity), self._regions.caveat()
        if (regions := self._regions.terms(spare)) is None:
            often = "at least" if side > 0 else "at most"
            title = (f"Every case is counted {often} as often on the right as on the left",)
            inequality = Infix(COMPARISON[side], (quantity, summed(known)))
            yield Step("regions", title, formula=inequality, remark=remark)
        elif regions:
            title = ("Write it with what is known and what is left over",)
            yield Step("regions", title, quantity, summed([*known, *regions]), remark=remark)
        formula = summed(terms(lambda line: at_end(line.quantity, line.side))) if used else None
        numbers = summed(terms(lambda line: line.numbers))
        reason = "what is left over cannot be negative" if regions else "combine the facts"
        subject, remark = at_end(quantity, side), () if spare else remark
        value = value_of(numbers)
        yield Step("combination", heading(side, reason), subject, formula, numbers, value, remark)

    def _source(self, line: _Line) -> Iterator[Step]:
        """How a line follows from its fact, unless it is the fact as given."""
        quantity, side, constant = _reading(line.premise)
        if isinstance(line.premise.fact, Independence):
            yield from self.given(quantity, side, number(constant))
        if line.times:
            condition, size, earlier = line.times
            *before, last = self._argued(condition, 0, size, earlier)
            quoted = last.numbers if last.rule == "given" else None
            yield from () if quoted else (*before, last)
            formula = Infix("*", (self._math(condition), at_end(self._math(quantity), side)))
            numbers = Infix("*", (quoted or value_math(simplest(size)), _numbers(constant)))
            subject, title = at_end(line.quantity, side), ("Multiplication rule",)
            yield Step("multiplication", title, subject, formula, numbers, value_of(numbers))
        elif not line.plain:
            bare = line.quantity.inner if isinstance(line.quantity, Fenced) else line.quantity
            fact = Infix(COMPARISON[side], (self._math(quantity), _numbers(constant)))
            cleared = Infix(COMPARISON[line.side], (bare, line.numbers))
            yield Step("multiplication", ("Multiply out ", fact), formula=cleared)


def _reading(premise: Premise) -> tuple[Expr, Side, Expr]:
    """A statement as a quantity, the side on which it is held, and a constant."""
    left, right = premise.statement.left, premise.statement.right
    side = _SIDE_OF[premise.statement.comparison]
    if is_constant(right):
        return left, side, right
    if is_constant(left):
        return right, _OPPOSITE[side], left
    return Apply("-", (left, right)), side, Literal(0)


def _numbers(constant: Expr) -> Math:
    """A constant as the problem wrote it, if that is plain arithmetic."""
    written = expanded(constant)
    plain = all(
        isinstance(part, Literal) or (isinstance(part, Apply) and part.operator in tuple("+-*/"))
        for part in walk(written)
    )
    return to_math(written) if plain else Numeral(number(constant))
