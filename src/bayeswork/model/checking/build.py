"""From statements to a problem.

Definitions and facts describe the prior wherever they stand, so they are checked first. Then come
the observations and questions, in order.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

from bayeswork.model.checking import definitions, facts, questions, worksheets
from bayeswork.model.checking.bases import Files, add_base
from bayeswork.model.checking.checker import Checker
from bayeswork.model.checking.comparisons import refuse_undeclared
from bayeswork.model.checking.depth import refuse_deep
from bayeswork.model.checking.laws import is_law
from bayeswork.model.checking.observations import Observed
from bayeswork.model.checking.repeat_definitions import with_starts
from bayeswork.model.checking.scope import Scope, suggestion
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import NO_EVIDENCE, Expr, Literal
from bayeswork.model.laws import FromBase
from bayeswork.model.problem import Entry, Problem, Variable
from bayeswork.model.questions import Question
from bayeswork.model.spelling import write
from bayeswork.model.syntax import Node, Statement

DEFINING = ("~", "=", "in", "decide")


def changes_prior(statement: Statement) -> bool:
    """Whether the statement can change the meaning of those above it."""
    return statement.keyword in (*DEFINING, "cases", "network") or facts.is_fact(statement)


@contextmanager
def _blamed_on(statement: Statement) -> Iterator[None]:
    try:
        refuse_deep(statement)
        yield
    except BayesworkError as error:
        raise error.at(statement.place) from None


class Checked:
    """Statements once checked, from which more can be checked without going over them again."""

    def __init__(
        self, statements: Sequence[Statement], files: Files, constants: Mapping[str, Literal]
    ) -> None:
        self._files = files
        self._scope = Scope()
        self._observed = Observed()
        self._definer = definitions.Definer(self._scope, constants)
        self.outline: list[Entry] = []
        self.variations: tuple[worksheets.Variation, ...] = ()
        self.requirements: tuple[Expr, ...] = ()
        self._state_prior(with_starts(filter(changes_prior, statements)))
        wanted = _wanted(self._scope.answers, statements)
        for statement in statements:
            if not changes_prior(statement) or self._names_answer(statement):
                self._follow(statement)
            if statement.keyword == "=" and statement.parts[0].text in wanted and statement.text:
                self._follow(statement._replace(keyword="", parts=statement.parts[1:]))
        for name in constants.keys() - (self._scope.constants.keys() & self._scope.places.keys()):
            mend = suggestion(name, self._scope.constants, "constants")
            raise BayesworkError("name", f'there is no constant "{name}"', mend=mend)

    def problem(self) -> Problem:
        scope = self._scope
        constants = {name: constant.definition for name, constant in scope.constants.items()}
        outline, warnings = tuple(self.outline), tuple(scope.warnings)
        return Problem(scope.variables, scope.base, constants, scope.decisions, outline, warnings)

    def then(self, statements: Sequence[Statement]) -> "Checked":
        """These and further statements, none of which changes the prior."""
        further = copy(self)
        further.outline = self.outline.copy()
        further._scope = copy(self._scope)
        further._scope.warnings = self._scope.warnings.copy()
        if any(statement.keyword.startswith("observe") for statement in statements):
            further._observed = self._observed.fork()
        for statement in statements:
            further._follow(statement)
        return further

    def _state_prior(self, statements: Sequence[Statement]) -> None:
        scope = self._scope
        stated = list(filter(facts.is_fact, statements))
        declared = [statement for statement in statements if statement.keyword == "in"]
        for statement in statements:
            if statement.keyword in ("cases", "network"):
                with _blamed_on(statement):
                    add_base(scope, statement, self._files)
        for statement in statements:
            with _blamed_on(statement):
                self._reserve_names(statement)
        if scope.base is not None and (stated or declared):
            raise facts.about_more_than_facts("a table or network", (stated + declared)[0])
        facts.add_events(scope, statements)
        for statement in statements:
            if statement.keyword in DEFINING and not self._names_answer(statement):
                with _blamed_on(statement):
                    self._define(Checker(scope), statement)
        if stated or declared:
            refuse_undeclared(Checker(scope), stated)
            scope.base = facts.checked_facts(Checker(scope, NO_EVIDENCE), stated)
            scope.variables = dict(sorted(scope.variables.items(), key=_facts_first))

    def _reserve_names(self, statement: Statement) -> None:
        scope = self._scope
        if statement.keyword not in DEFINING:
            return
        targets = statement.parts[: -1 if statement.keyword in ("~", "=") else 1]
        for target in targets:
            if target.text in scope.places or target.text in scope:
                raise _defined_twice(scope, statement, target)
            scope.places[target.text] = target.place
        right = statement.parts[-1]
        if statement.keyword == "=" and targets[0].form == "name" and not is_law(right):
            uses = (node.text for node in right.walk() if node.form in ("name", "index"))
            if facts.asks(right) or not scope.answers.isdisjoint(uses):
                scope.answers.add(targets[0].text)

    def _names_answer(self, statement: Statement) -> bool:
        return statement.keyword == "=" and statement.parts[0].text in self._scope.answers

    def _define(self, checker: Checker, statement: Statement) -> None:
        if statement.keyword == "in":
            facts.declare(checker, statement)
        elif statement.keyword == "decide":
            definitions.decide(checker, statement)
        else:
            self._definer.define(checker, statement)

    def _follow(self, statement: Statement) -> None:
        with _blamed_on(statement):
            if statement.keyword.startswith("observe"):
                steps = self._observed.observe(Checker(self._scope), statement, self._files)
                self.outline.extend(steps)
            else:
                self._ask(Checker(self._scope, self._observed.evidence), statement)

    def _ask(self, checker: Checker, statement: Statement) -> None:
        node, place = statement.parts[0], statement.place
        text = statement.text or f"{statement.keyword} {write(node)}".strip()
        match statement.keyword:
            case "":
                self.outline.append(Question(questions.ask(checker, node), text, place))
            case "check":
                self.outline.append(Question(questions.claim(checker, node), text, place))
            case "show":
                self.outline.append(
                    replace(questions.figure(checker, node), text=text, place=place)
                )
            case ">":
                self.outline.append(worksheets.prose(self._scope, node))
            case "vary":
                self._vary(worksheets.variation(checker, statement))
            case "require":
                self.requirements += (questions.condition(checker, node),)
            case _:
                self._define(checker, statement)

    def _vary(self, variation: worksheets.Variation) -> None:
        if any(variation.name == earlier.name for earlier in self.variations):
            raise BayesworkError("model", f"{variation.name} is varied twice", mend="keep one")
        self.variations += (variation,)


def _wanted(answers: set[str], statements: Sequence[Statement]) -> set[str]:
    """The named answers that are questions too: the unused, or all where nothing else is asked."""
    if not answers or all(s.keyword not in ("", "check") or facts.is_fact(s) for s in statements):
        return answers
    sides = (part for s in statements for part in s.parts[s.keyword == "=" :])
    return answers - {node.text for part in sides for node in part.walk()}


def _facts_first(entry: tuple[str, Variable]) -> tuple[bool, int]:
    """The facts' variables in the order of the file, and then the story's as they are."""
    _, variable = entry
    is_story = variable.law != FromBase()
    return is_story, 0 if is_story or variable.place is None else variable.place.line


def _defined_twice(scope: Scope, statement: Statement, target: Node) -> BayesworkError:
    name, place = target.text, scope.places.get(target.text)
    where = f"on line {place.line}" if place else "already"
    mend = f"a name is one draw; use a new name, or repeats: {name}[2] ~ ..."
    if statement.keyword in ("=", "in"):
        seen = f"{write(target)} {statement.keyword} {write(statement.parts[-1])}"
        mend = f'use a new name, or if this was seen, write "observe {seen}"'
    return target.error("name", f'"{name}" is defined {where}', mend)
