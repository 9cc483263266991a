"""The answer sheet: proofs written out as steps, each result once."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from bayeswork.answers.results import Distribution
from bayeswork.answers.solver import Solver
from bayeswork.explain.arithmetic import value_of
from bayeswork.explain.manner import Depth
from bayeswork.explain.notation import Math, Words
from bayeswork.explain.proofs.prover import Prover
from bayeswork.explain.proofs.rules import BAYES, LINE, Proof, Remark
from bayeswork.explain.proofs.search import CITED, on_independence
from bayeswork.explain.proofs.world import Events, Finding, OutOfReach
from bayeswork.explain.shorthand import DATA, Repeats, with_data
from bayeswork.explain.spelling import spelt_like, spelt_out
from bayeswork.explain.steps import Grid, Step, Work
from bayeswork.explain.symbols import joined, observations_math, to_math, with_runs
from bayeswork.explain.terms import (
    about,
    chance,
    events_of,
    flat,
    flattened,
    over,
    times,
    with_terms,
)
from bayeswork.model.expressions import (
    Apply,
    Evidence,
    Expr,
    Literal,
    Measure,
    Observation,
    names_in,
    walk,
)
from bayeswork.model.numbers import Number

_MOST_NUMBERS_IN_A_LINE = 24
_MOST_TERMS_SHOWN = 8
_FEWEST_DATA = 3


class Sheet:
    """The lines written for the question in hand, and a memory of what earlier ones showed."""

    def __init__(self, solver: Solver, depth: Depth) -> None:
        self.solver, self.problem, self.depth = solver, solver.problem, depth
        self.prover = Prover(solver)
        # The tables and summaries already shown, each under a key of its writer's choosing.
        self.shown: set[Hashable] = set()
        self._lines: list[Step | Grid] = []
        # What the lines for this question have already shown or said.
        self._fresh: set[Hashable] = set()
        self._repeats = Repeats()
        self._data: Events = ()

    def add(self, *lines: Step | Grid) -> None:
        self._lines += lines

    def hand_in(self) -> Work:
        """The lines for this question. The sheet is then ready for the next."""
        lines, self._lines = self._lines, []
        self._fresh, self._repeats, self._data = set(), Repeats(), ()
        self.prover.start_question()
        return tuple(lines)

    def math(self, expr: Expr) -> Math:
        return to_math(with_data(expr, self._data), self.problem)

    def name_the_data(self, evidence: Evidence) -> None:
        """Have this question's lines say `data` for evidence that is long to write."""
        events = flattened(evidence).given
        is_free = DATA.name not in (*self.problem.variables, *self.problem.constants)
        if is_free and len(with_runs(events)) >= _FEWEST_DATA:
            seen = observations_math(list(map(Observation, events)), self.problem)
            self.add(Step("notation", ("Let the word data stand for ", seen, ".")))
            self._data = events

    def words(self, remark: Remark) -> Words:
        words = [part if isinstance(part, str) else self.math(part) for part in remark]
        if words and isinstance(words[0], str):
            words[0] = words[0].lstrip()
        return tuple(word for word in words if word != "")

    def say(self, rule: str, *title: str | Expr, line: Math | None = None) -> None:
        """Add a step that only explains."""
        self.add(Step(rule, self.words(title), line))

    def calculate(
        self,
        rule: str,
        title: Remark,
        subject: Math,
        formula: Math | None,
        numbers: Expr,
        remark: Remark = (),
    ) -> Expr:
        """Add a step valued by its own numbers, and give that value as later lines spell it."""
        line = self.math(numbers)
        value = value_of(line)
        self.add(Step(rule, self.words(title), subject, formula, line, value, self.words(remark)))
        return spelt_like(value, numbers)

    def proof_of(self, term: Measure, value: Number, like: Proof | None = None) -> Proof | None:
        """A proof of the term, unless there is none or it does not come to the engine's value."""
        try:
            proof = self.prover.prove(self.prover.reduced(term), like)
        except OutOfReach:
            return None
        return proof if proof and proof.value == value else None

    def distribution(self, subjects: Sequence[Expr], evidence: Evidence) -> Distribution:
        """The engine's answer, asked for only once."""
        return self.prover.story.distribution(subjects, flattened(evidence))

    def remember(self, spread: Distribution, evidence: Evidence) -> None:
        """Take a distribution from an answer, so as not to ask for it again."""
        self.prover.story.distributions[spread.subjects, flattened(evidence)] = spread

    def record(self, term: Measure, numbers: Expr, spelt: Expr) -> None:
        """Note a result, for later lines to cite."""
        term = self.prover.reduced(term)
        world = self.prover.world(term)
        try:
            key = world.key(term)
        except OutOfReach:
            return
        world.found.setdefault(key, Finding(numbers, spelt))
        self._fresh.add(key)

    def write(self, term: Measure, proof: Proof, role: str = "", *, alone: bool = True) -> Expr:
        """Write a proof out, and give its value as later lines spell it.

        Unless the term must stand `alone`, a given number or an earlier result gets no line.
        """
        term = flat(term)
        if not alone:
            return self._premise(term, proof, role, [])
        why = on_independence(term, self.prover.reduced(term))
        if finding := self._finding(proof):
            subject = self._chain(self._spellings(term, proof))
            self.calculate(CITED.name, (CITED.title,), subject, None, finding.numbers, why)
            return finding.spelt
        return self._step(term, proof, role, why)

    def _key(self, proof: Proof) -> Hashable:
        return self.prover.world(proof.term).key(proof.term)

    def _finding(self, proof: Proof) -> Finding | None:
        return self.prover.world(proof.term).found.get(self._key(proof))

    def _premise(self, term: Measure, proof: Proof, role: str, asides: list[Remark]) -> Expr:
        key = self._key(proof)
        if finding := self._finding(proof):
            asides += [(proof.term,)] * (key not in self._fresh and self.depth != "brief")
            self._fresh.add(key)
            return finding.spelt
        if not proof.rule.quiet and (shorter := self._by_complement(proof)):
            proof = shorter
        is_plain = proof.rule.quiet and self._reads_the_same(term, proof.term)
        if self.depth != "brief" and not (
            is_plain and (self.depth == "normal" or key in self._fresh)
        ):
            self._fresh.add(key)
            return self._step(term, proof, role, ())
        if proof.way.aside and proof.way.aside not in self._fresh:
            self._fresh.add(proof.way.aside)
            asides.append((proof.way.aside,))
        numbers = self._numbers(proof, asides)
        is_short = sum(isinstance(e, Literal) for e in walk(numbers)) <= _MOST_NUMBERS_IN_A_LINE
        return numbers if is_short else spelt_like(proof.value, numbers)

    def _by_complement(self, proof: Proof) -> Proof | None:
        """A new proof, if the opposite event has had its line since this one was found."""
        term, world = proof.term, self.prover.world(proof.term)
        with suppress(OutOfReach):
            other = world.complement(term) if term.name == "P" else None
            if other and proof.rule.name != "complement" and world.is_found(about(term, other)):
                return self.proof_of(term, proof.value)
        return None

    def _reads_the_same(self, one: Measure, other: Measure) -> bool:
        ours, theirs = set(events_of(one)), set(events_of(other))
        is_of_one_variable = len(ours) == len(theirs) == len(names_in(*ours, *theirs)) == 1
        return ours == theirs or (is_of_one_variable and one.name == other.name)

    def _spellings(self, term: Measure, proof: Proof) -> list[Measure]:
        """The term as it was asked for, then as it was proved if that reads differently."""
        reduced = self.prover.reduced(term)
        return [
            term,
            reduced
            if self._reads_the_same(reduced, proof.term) and not proof.premises
            else proof.term,
        ]

    def _numbers(self, proof: Proof, asides: list[Remark]) -> Expr:
        roles = {term: role for role, term in proof.way.roles}
        values = {
            term: self._premise(term, premise, roles.get(term, ""), asides)
            for term, premise in proof.premises.items()
        }
        return spelt_out(with_terms(proof.way.formula, values.__getitem__))

    def _step(self, term: Measure, proof: Proof, role: str, remark: Remark) -> Expr:
        """One line. A term that is only put in other words shares it with what it is put as."""
        restated, spellings = [proof], self._spellings(term, proof)
        while isinstance(other := proof.way.formula, Measure) and not self._finding(
            proof.premises[other]
        ):
            remark += (" ", *proof.way.remark)
            proof = proof.premises[other]
            restated.append(proof)
            spellings += self._spellings(other, proof)
        way, asides = proof.way, list[Remark]()
        if proof.rule.name == BAYES and self.depth == "full":
            self.derive_bayes_rule(proof.term, dict(way.roles))
        numbers = self._numbers(proof, asides)
        self.add(*way.preface)
        formula = way.pattern or (self._folded(way.formula) if proof.premises else None)
        # Where a number is only read off, the argument that led to it is what the line is about.
        arguments = (one for one in restated if one.rule.cost >= LINE and proof.rule.quiet)
        title = next(arguments, proof).title
        own = (" ", way.aside) if self.depth == "brief" else (*remark, " ", *way.remark)
        short = self._repeats.title_for(proof, title, len(self._lines))
        if self.depth == "normal" and short is not None:
            title, formula, own = short, None, ()
        title += f", for {role}" if role and title else ""
        remark = (*own, *_gathered(asides))
        spelt = self.calculate(
            way.name or proof.rule.name,
            (title,),
            self._chain(spellings),
            formula,
            numbers,
            _tidied(remark),
        )
        for one in restated:
            if not one.rule.quiet:
                self.record(one.term, numbers, spelt)
        return spelt

    def _folded(self, formula: Expr) -> Math:
        if isinstance(formula, Apply) and formula.operator in ("+", "*"):
            parts = [self.math(operand) for operand in formula.operands]
            return joined(formula.operator, parts, _MOST_TERMS_SHOWN)
        return self.math(formula)

    def _chain(self, spellings: Sequence[Measure]) -> Math:
        """The spellings of one term, less those that only put its events in another order."""
        distinct: dict[Hashable, Measure] = {}
        for term in spellings:
            distinct.setdefault(
                (term.name, frozenset(events_of(term)), frozenset(term.evidence.given)), term
            )
        return joined("=", list(dict.fromkeys(map(self.math, distinct.values()))))

    def derive_bayes_rule(self, posterior: Measure, roles: dict[str, Measure]) -> None:
        """Show where Bayes' rule comes from, once a question, in the problem's own names."""
        if BAYES in self._fresh or not posterior.evidence.given:
            return
        self._fresh.add(BAYES)
        hypothesis, given = events_of(posterior), posterior.evidence.given
        new = events_of(roles["the evidence"]) if "the evidence" in roles else given
        before = [event for event in given if event not in new]
        forwards = times(chance(hypothesis, before), chance(new, (*before, *hypothesis)))
        backwards = times(chance(new, before), posterior)
        both = (chance((*hypothesis, *new), before), forwards, backwards)
        line = joined("=", list(map(self.math, both)))
        self.say(
            "multiplication",
            "The multiplication rule gives the chance of both in two ways",
            line=line,
        )
        line = self.math(Apply("=", (posterior, over(forwards, chance(new, before)))))
        self.say(BAYES, "Dividing both by ", chance(new, before), " gives Bayes' rule", line=line)


def _gathered(asides: Iterable[Remark]) -> Remark:
    """The asides, each once. One that is only a term is a result that is being cited."""
    notes = [aside[0] for aside in dict.fromkeys(asides)]
    cited = [note for note in notes if not isinstance(note, str)]
    remark: Remark = tuple(f" {note}" for note in notes if isinstance(note, str))
    if len(cited) > 2:
        return (*remark, " ", cited[0], f" and {len(cited) - 1} more were found earlier.")
    if cited:
        named = (cited[0], " and ", cited[1], " were") if cited[1:] else (cited[0], " was")
        return (*remark, " ", *named, " found earlier.")
    return remark


def _tidied(remark: Remark) -> Remark:
    """The remark with neighbouring strings joined, and no space to spare."""
    parts: list[str | Expr] = []
    for part in remark:
        if isinstance(part, str) and parts and isinstance(last := parts[-1], str):
            parts[-1] = last.rstrip(" ") + part if part.startswith(" ") else last + part
        else:
            parts.append(part)
    return () if parts == [" "] else tuple(parts)
