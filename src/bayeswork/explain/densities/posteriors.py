"""Bayes' rule for densities, with a problem's own prior, likelihood and evidence."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bayeswork.answers import densities
from bayeswork.answers.reach import reached
from bayeswork.engine.story.findings import findings_in
from bayeswork.explain.densities import conjugates
from bayeswork.explain.densities.data import Data
from bayeswork.explain.densities.laws import height, law_math, range_of, readings
from bayeswork.explain.densities.repeats import chance_of_all, defined, law_given_parents, weight_of
from bayeswork.explain.densities.roots import Roots, roots_of
from bayeswork.explain.notation import Big, Call, Fenced, Infix, Math, Name, Numeral, Over
from bayeswork.explain.proofs.rules import BAYES
from bayeswork.explain.proofs.search import CITED
from bayeswork.explain.sheet import Sheet
from bayeswork.explain.steps import Step
from bayeswork.explain.symbols import joined, measure_math, observations_math, to_math
from bayeswork.explain.terms import literal
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    NO_EVIDENCE,
    Aggregate,
    Apply,
    Evidence,
    Expr,
    Index,
    Literal,
    Ref,
    has_index,
    is_constant,
    refs_in,
    walk,
)
from bayeswork.model.laws import (
    Density,
    Family,
    FromBase,
    Law,
    expressions_in,
    is_continuous,
    is_derived,
    parents_of,
)
from bayeswork.model.numbers import Number, Real
from bayeswork.model.problem import Variable, ancestry

DATA = Name("data")
BRACKETS = "An event in square brackets counts as 1 where it holds, and 0 elsewhere."
_MOST_STATED = 12
_MOST_VALUES = 8
_MOST_NAMED = 4


def given(subject: Math, *conditions: Math) -> Math:
    return Infix("|", (subject, joined(",", conditions))) if conditions else subject


def times(*factors: Math) -> Math:
    return joined("*", [factor for factor in factors if factor != Numeral(1)] or [Numeral(1)])


def density_math(subject: Math, evidence: Evidence) -> Math:
    return Call("f", (given(subject, *[DATA] * bool(evidence)),))


def names_math(variables: Sequence[Variable]) -> Math:
    return joined(",", [Name(variable.name) for variable in variables])


def joint_math(unknowns: Sequence[Variable], evidence: Evidence) -> Call:
    """The density of some variables, or their probability if all are discrete."""
    letter = "f" if any(is_continuous(unknown.law) for unknown in unknowns) else "P"
    return Call(letter, (given(names_math(unknowns), *[DATA] * bool(evidence)),))


def asked(sheet: Sheet, name: str, subjects: Sequence[Expr], evidence: Evidence) -> Math:
    """A measure, with the word "data" in place of more than one observation."""
    if len(evidence.observations) < 2:
        return measure_math(name, subjects, evidence, sheet.problem)
    *others, last = map(sheet.math, subjects)
    return Call(name, (*others, given(last, DATA)))


def over_all(unknowns: Sequence[Variable], body: Math) -> Math:
    """The body integrated over the continuous unknowns, and summed over the others."""
    for unknown in reversed(unknowns):
        ends = range_of(unknown.law) if len(unknowns) == 1 and not unknown.repeat else None
        limits = ends and (to_math(ends[0]), to_math(ends[1]))
        sign = "integral" if is_continuous(unknown.law) else "sum"
        body = Big(sign, Name(unknown.name), body, limits)
    return body


def state_laws(sheet: Sheet, *exprs: Expr) -> None:
    """Each law that these rest on, the first time that it is needed."""
    fresh = [v for v in reached(sheet.problem, *exprs) if ("law", v.name) not in sheet.shown]
    fresh = [variable for variable in fresh if not isinstance(variable.law, FromBase)]
    for place, variable in enumerate(fresh[:_MOST_STATED]):
        if ("law", variable.name) in sheet.shown:
            continue
        drawn, names = sheet.math(_symbol(variable)), _drawn_with(variable)
        sheet.shown.update(("law", name) for name in names)
        drawn = joined(",", list(map(Name, names))) if names[1:] else drawn
        sign = "=" if is_derived(variable.law) else "~"
        line = Infix(sign, (drawn, law_math(variable.law)))
        remark = readings(variable.law)
        is_usual = isinstance(variable.law, Family) and remark == variable.law.declared.reading
        remarks = (remark,) if remark and not (is_usual and remark in sheet.shown) else ()
        sheet.shown.add(remark)
        sheet.add(Step("model", () if place else ("The model",), line, remark=remarks))


def _drawn_with(variable: Variable) -> tuple[str, ...]:
    """The variables that one law draws together with this one, itself among them."""
    return variable.law.names if isinstance(variable.law, Density) else (variable.name,)


def _symbol(variable: Variable) -> Ref:
    if variable.repeat is None:
        return Ref(variable.name, variable.kind)
    index = variable.repeat.index
    is_used = Index(index) in walk(*expressions_in(variable.law)) and index.isidentifier()
    return Ref(variable.name, variable.kind, Index(index if is_used else "i"))


def causes_of(sheet: Sheet, exprs: Sequence[Expr], evidence: Evidence) -> list[Variable]:
    """The variables behind some expressions that are drawn and were not seen."""
    seen = findings_in(evidence, sheet.problem.variables).seen
    found = reached(sheet.problem, *exprs)
    return [v for v in found if not is_derived(v.law) and v.name not in seen]


def is_root(sheet: Sheet, subject: Expr) -> bool:
    """Whether it is a variable whose law uses no other."""
    if not isinstance(subject, Ref):
        return False
    return not parents_of(sheet.problem.variables[subject.name].law)


def named_law(sheet: Sheet, subject: Expr, evidence: Evidence) -> Law | None:
    """The distribution of a continuous subject by name, if it has one."""
    if isinstance(own := densities.own_law(sheet.solver, subject, evidence), Family):
        return own
    if isinstance(subject, Ref) and has_index(subject):
        # The repeats in an aggregate have no one law, unless it is their own.
        return None
    with suppress(BayesworkError):
        if densities.is_continuous(sheet.solver, subject, evidence):
            return densities.law_of(sheet.solver, subject, evidence)
    return None


def posterior_work(sheet: Sheet, subjects: Sequence[Expr], evidence: Evidence) -> None:
    """The model, and the posterior of the unknowns behind the evidence if that is new."""
    state_laws(sheet, *subjects, *evidence.weights)
    if not evidence:
        return
    posterior = _Posterior(sheet, sheet.solver.closed_evidence(evidence), Data(sheet, evidence))
    if ("posterior", evidence.observations) not in sheet.shown:
        sheet.shown.add(("posterior", evidence.observations))
        posterior.write()
    elif posterior.unknowns:
        sheet.say(CITED.name, "The posterior given these data was found above.")
    asked = [ref for ref in refs_in(*subjects) if ref.index]
    single = [Ref(v.name, v.kind) for v in posterior.unknowns if v.repeat is None]
    names = {unknown.name for unknown in posterior.unknowns}
    for ref in list(dict.fromkeys([*single, *asked]))[:_MOST_NAMED]:
        if ref.name in names and (ref.index is None or is_constant(ref.index)):
            name_posterior(sheet, ref, NO_EVIDENCE, evidence)


def name_posterior(sheet: Sheet, subject: Expr, before: Evidence, after: Evidence) -> None:
    """The name of a posterior that has one, by way of the update if its prior is conjugate."""
    key = ("named", subject, after.observations)
    if key in sheet.shown or (law := named_law(sheet, subject, after)) is None:
        return
    sheet.shown.add(key)
    x, prior = sheet.math(subject), None
    if after and is_root(sheet, subject):
        prior = named_law(sheet, subject, before)
    is_update = prior is not None and conjugates.update(
        sheet, subject, density_math(x, after), prior, law
    )
    title = "So the posterior is" if is_update else "Its density has the form of a named one"
    sheet.say(
        "posterior", title, line=Infix("~", (Fenced(given(x, DATA)) if after else x, law_math(law)))
    )


def roots_in(sheet: Sheet, evidence: Evidence) -> Roots | None:
    """The values that are left to a draw, if the evidence is one reading of a function of it."""
    if len(evidence.weights) != 1 or not Data(sheet, evidence).readings:
        return None
    closed = sheet.solver.closed_evidence(evidence)
    return roots_of(sheet, closed.weights[0], sheet.solver.continuous.known(closed).value)


def by_conjugacy(
    sheet: Sheet, unknowns: Sequence[Variable], before: Evidence, after: Evidence, weight: Number
) -> Math | None:
    """The weight of more evidence as a formula, where it updates one conjugate unknown."""
    if len(unknowns) != 1 or unknowns[0].repeat or isinstance(weight, Real):
        return None
    subject = Ref(unknowns[0].name, unknowns[0].kind)
    prior, posterior = (named_law(sheet, subject, stage) for stage in (before, after))
    formula = conjugates.evidence(prior, posterior, weight)
    return sheet.math(formula) if formula else None


@dataclass(frozen=True, slots=True)
class _Posterior:
    sheet: Sheet
    evidence: Evidence
    data: Data

    @property
    def unknowns(self) -> list[Variable]:
        return self.data.unknowns

    def write(self) -> None:
        sheet, unknowns = self.sheet, self.unknowns
        known = sheet.solver.continuous.known(self.evidence)
        seen = observations_math(self.evidence.observations, sheet.problem)
        sheet.add(Step("data", ("The data are ", seen)))
        if not unknowns:
            if found := roots_in(sheet, self.evidence):
                found.write(sheet, Call("f", (DATA,)))
            elif self.data.readings:
                title = ("An exact reading has probability 0, and so weighs by its density",)
                sheet.calculate("density", title, Call("f", (DATA,)), None, Literal(known.value))
            return
        names = names_math(unknowns)
        letter = "f" if known.densities else "P"
        prior, posterior = joint_math(unknowns, NO_EVIDENCE), joint_math(unknowns, self.evidence)
        likelihood, total = Call(letter, (given(DATA, names),)), Call(letter, (DATA,))
        if sheet.depth != "brief":
            self._write_factors(prior, likelihood)
        if sheet.depth == "full":
            both = (Call("f", (names, DATA)), times(prior, likelihood), times(total, posterior))
            sheet.say(
                "multiplication", "The joint density factors in two ways", line=Infix("=", both)
            )
            sheet.say(BAYES, "Dividing both by the evidence gives Bayes' rule")
        rule = "Bayes' rule for densities" if "f" in (prior.function, letter) else "Bayes' rule"
        sheet.add(Step(BAYES, (rule,), posterior, Over(times(prior, likelihood), total)))
        title = ("The evidence: prior times likelihood, over all values of the unknowns",)
        whole = over_all(unknowns, times(prior, likelihood))
        if closed := by_conjugacy(sheet, unknowns, NO_EVIDENCE, self.evidence, known.value):
            whole = Infix("=", (whole, closed))
        sheet.calculate("total probability", title, total, whole, Literal(known.value))

    def _prior(self, unknown: Variable) -> Math:
        return self._factor(unknown, _symbol(unknown), is_product=unknown.repeat is not None)

    def _factor(self, variable: Variable, at: Expr, is_product: bool) -> Math:
        """A variable's density or chance at a value, given its parents."""
        # Variables that share a joint density are each given those before it, the unseen first.
        joint = _drawn_with(variable)
        unseen = {unknown.name for unknown in self.unknowns} if joint[1:] else set()
        order = sorted(joint, key=lambda name: name not in unseen)
        later = order[order.index(variable.name) :]
        parents = [Name(name) for name in parents_of(variable.law) if name not in later]
        math, symbol = self.sheet.math, _symbol(variable)
        if formula := height(variable.law, at):
            found = math(formula)
        else:
            stated = math(symbol) if at == symbol else Infix("=", (math(symbol), math(at)))
            found = Call("f" if is_continuous(variable.law) else "P", (given(stated, *parents),))
        return Big("product", math(symbol.index), found) if is_product and symbol.index else found

    def _write_factors(self, prior: Math, likelihood: Math) -> None:
        """The prior and the likelihood, as far as the problem's laws give them."""
        sheet, data = self.sheet, self.data
        priors = times(*map(self._prior, self.unknowns))
        joint = {name for unknown in self.unknowns for name in _drawn_with(unknown)}
        above = ancestry(sheet.problem.variables, joint) - joint
        # Where an unknown follows from something seen, its own law is not its prior.
        is_apart = above.isdisjoint(data.seen)
        if is_apart and priors != prior:
            sheet.add(Step("prior", ("The prior",), prior, priors))
        if not data.has_factors:
            return
        seen = [self._seen(sheet.problem.variables[name]) for name in data.seen]
        events = [self._event(*group) for group in data.groups()]
        symbols, formulas = ([*seen, *(pair[side] for pair in events)] for side in (0, 1))
        laws = (sheet.problem.variables[name].law for name in data.seen)
        remarks = {
            "The product is over the repeats whose values were seen.": Big in map(type, seen),
            BRACKETS: Fenced in map(type, symbols),
            "A density is 0 outside its range.": any(map(_has_moving_range, laws)),
        }
        remark = sheet.words((" ".join(text for text, applies in remarks.items() if applies),))
        title, left, first = "The likelihood", likelihood, []
        if not is_apart:
            title, left, first = "Prior times likelihood", times(prior, likelihood), [priors]
        line, full = (joined("*", [*first, *each], _MOST_VALUES) for each in (symbols, formulas))
        left = left if line == full else Infix("=", (left, line))
        sheet.add(Step("likelihood", (title,), left, full, remark=remark))

    def _seen(self, variable: Variable) -> Math:
        if variable.repeat:
            return self._factor(variable, _symbol(variable), is_product=True)
        value = self.data.seen[variable.name][0]
        if isinstance(value, bool) and isinstance(variable.law, Family):
            value = int(value)
        at = Literal(value) if isinstance(value, Real) else literal(value)
        return self._factor(variable, at, is_product=False)

    def _event(self, events: list[Expr], parents: list[str]) -> tuple[Math, Math]:
        """The factor for some events, in symbols and then by its formula if it has one."""
        sheet, names = self.sheet, list(map(Name, parents))
        stated = joined(",", list(map(sheet.math, events)), _MOST_VALUES)
        if self.data.hidden.isdisjoint(name for name, _ in self.data.events[events[0]]):
            return Fenced(stated, "[]"), Fenced(stated, "[]")
        letter = "P" if self.data.readings.keys().isdisjoint(events) else "f"
        factor = Call(letter, (given(stated, *names),))
        match events:
            case [Aggregate("all") as every] if formula := chance_of_all(sheet, every):
                return factor, sheet.math(formula)
            case [Apply(_, (subject, *ends)) as event] if all(map(is_constant, ends)):
                drawn = defined(sheet, subject)
                law = law_given_parents(sheet, drawn)
                if law and isinstance(drawn, Aggregate):
                    line = Infix("~", (Fenced(given(sheet.math(subject), *names)), law_math(law)))
                    title = f"The distribution of the {drawn.name} of these independent draws"
                    sheet.say("sampling distribution", title, line=line)
                if law and (formula := weight_of(event, law)):
                    return factor, sheet.math(formula)
        return factor, factor


def _has_moving_range(law: Law) -> bool:
    return isinstance(law, Family) and is_continuous(law) and bool(law.declared.bounding)
