"""The frequentist check: what many plays of the problem gave, beside each exact answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isinf

from bayeswork.answers.reach import expressions_of, reached
from bayeswork.answers.results import (
    Amount,
    Choice,
    Combination,
    Distribution,
    Interval,
    Solution,
    Table,
    Truth,
    Updates,
)
from bayeswork.answers.solver import Solver
from bayeswork.explain.simulation.trials import Row, Trial
from bayeswork.model.bases import Cases, Facts
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from bayeswork.model.expressions import (
    Apply,
    Expr,
    Literal,
    Measure,
    equals,
    event_of,
    measures_in,
)
from bayeswork.model.laws import FromBase
from bayeswork.model.numbers import Number, is_finite, ratio, to_decimal, to_float
from bayeswork.model.progress import Progress, unwatched
from bayeswork.model.questions import (
    AskDistribution,
    AskMode,
    AskNumber,
    AskRegion,
    AskUpdates,
)
from bayeswork.simulate.columns import TOO_LARGE, unplayable
from bayeswork.simulate.estimates import Estimate, share
from bayeswork.simulate.games import Game
from bayeswork.simulate.measures import estimate, running, watches_for
from bayeswork.simulate.run import Watch, play
from bayeswork.simulate.tallies import Tally


@dataclass(frozen=True, slots=True)
class _Single:
    """A measure, or arithmetic on measures, and its exact value."""

    expr: Expr
    exact: Number | Bounds

    def watches(self, game: Game) -> Iterator[Watch]:
        return watches_for(game, self.expr)

    def rows(self, game: Game, tallies: Mapping[Watch, Tally]) -> Iterator[Row]:
        if isinstance(self.exact, Number) and is_finite(self.exact) and isinf(to_float(self.exact)):
            raise unplayable(TOO_LARGE)
        yield Row(self.expr, self.exact, estimate(game, tallies, self.expr))


@dataclass(frozen=True, slots=True)
class _Outcomes:
    """The exact probabilities of some combinations, which one tally serves."""

    watch: Watch
    exact: Sequence[tuple[Combination, Number | Bounds | None]]

    def watches(self, game: Game) -> Iterator[Watch]:
        yield self.watch

    def rows(self, game: Game, tallies: Mapping[Watch, Tally]) -> Iterator[Row]:
        tally = tallies[self.watch]
        for values, exact in self.exact:
            if exact is not None:
                event = event_of(self.watch.subjects, values)
                yield Row(Measure("P", (event,), self.watch.evidence), exact, share(tally, values))


def compare(
    solver: Solver,
    solutions: Sequence[Solution],
    plays: int,
    seed: int = 0,
    progress: Progress = unwatched,
) -> tuple[Trial, ...]:
    """A trial for each solution, all from the same plays."""
    targets = [list(_targets(solver, solution)) for solution in solutions]
    game = _game(solver, [e for s in solutions for e in expressions_of(s.question.ask)])
    watches = (watch for some in targets for target in some for watch in target.watches(game))
    tallies = play(game, watches, plays, seed, progress)
    return tuple(_trial(game, tallies, some, plays, seed) for some in targets)


def convergence(
    solver: Solver, probability: Measure, plays: int = 10_000, seed: int = 0
) -> tuple[Estimate, ...]:
    """The frequency of an event at growing numbers of plays."""
    return running(_game(solver, [probability]), probability, plays, seed)


def _game(solver: Solver, asked: Sequence[Expr]) -> Game:
    """The problem, with a table of cases in place of its facts if they fix all that is asked."""
    problem = solver.problem
    if isinstance(problem.base, Facts):
        names = tuple(v.name for v in reached(problem, *asked) if isinstance(v.law, FromBase))
        with suppress(BayesworkError):
            joint = solver.facts.joint(names, {}).posterior()
            rows = tuple((case, Fraction(to_decimal(chance))) for case, chance in joint.items())
            problem = replace(problem, base=Cases(names, rows))
    return Game(problem, solver.number)


def _trial(
    game: Game,
    tallies: Mapping[Watch, Tally],
    targets: Sequence[_Single | _Outcomes],
    plays: int,
    seed: int,
) -> Trial:
    rows: list[Row] = []
    obstacles = [] if targets else ["this answer is neither a frequency nor an average"]
    for target in targets:
        try:
            rows += target.rows(game, tallies)
        except BayesworkError as error:
            obstacles.append(error.cause)
    return Trial(game.problem, plays, seed, tuple(rows), tuple(dict.fromkeys(obstacles)))


def _targets(solver: Solver, solution: Solution) -> Iterator[_Single | _Outcomes]:
    """The numbers in an answer that plays can estimate."""
    match solution.question.ask, solution.result:
        case AskNumber(expr), Amount(exact) | (Bounds() as exact):
            yield from _measured(expr, exact)
        case AskDistribution(subjects, evidence), Distribution(outcomes=outcomes):
            yield _Outcomes(Watch(subjects, evidence), outcomes)
        case AskDistribution(subjects, evidence), Table() as table:
            for case, cells in table.rows:
                if any(cell is not None for cell in cells):
                    watch = Watch(subjects, evidence.and_given(*map(equals, table.each, case)))
                    yield _Outcomes(watch, tuple(zip(table.columns, cells, strict=True)))
        case AskRegion("interval", subject, mass, evidence), Interval(low, high):
            tail = ratio(1 - solver.number(mass), 2)
            for level, exact in ((tail, low), (1 - tail, high)):
                yield _Single(Measure("quantile", (subject, Literal(level)), evidence), exact)
        case AskRegion(_, subject, _, evidence), Interval(low, high, held):
            inside = Apply("between", (subject, Literal(low), Literal(high)))
            yield _Single(Measure("P", (inside,), evidence), held)
        case AskRegion(evidence=evidence) | AskMode(evidence=evidence), Choice(values, _, among):
            chances = dict(among.outcomes)
            yield _Outcomes(Watch(among.subjects, evidence), [(v, chances[v]) for v in values])
        case AskUpdates(subject, evidence), Updates(prior, steps):
            last = steps[-1].table if steps else None
            outcomes = (
                tuple(zip(last.hypotheses, last.posterior, strict=True)) if last else prior.outcomes
            )
            yield _Outcomes(Watch((subject,), evidence), outcomes)
        case _, Truth(sides=sides):
            for side in sides:
                yield from _measured(side.left, side.left_value)
                yield from _measured(side.right, side.right_value)


def _measured(expr: Expr, exact: Number | Bounds) -> Iterator[_Single]:
    if measures_in(expr):
        yield _Single(expr, exact)
