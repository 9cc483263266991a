"""Every line of every proof states a true probability, on random stories and facts.

The explainer would hide a proof that ends wrongly, so these look at the proofs themselves.
"""

import random

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.explain.proofs.prover import Prover
from bayeswork.model.bounds import Bounds
from bayeswork.model.errors import BayesworkError
from tests.facts.joints import chance, random_joint, spelt
from tests.work.marking import answers_to, mark

SEEDS = range(8)


def random_story(rng):
    def urn():
        return f"urn(r: {rng.randint(0, 3)}, g: {rng.randint(1, 3)}, b: {rng.randint(2, 3)})"

    def tenths():
        return f"0.{rng.randint(1, 9)}"

    return f"""
box ~ {rng.choice(["choice(one, two)", f"{{one: {tenths()}, two: rest}}"])}
ball[3] ~ given box {rng.choice(["with", "without"])} replacement:
    one: {urn()}
    two: {urn()}
die[2] ~ choice(1..{rng.randint(2, 4)}) {rng.choice(["with", "without"])} replacement
total = sum(die)
hits ~ binomial(die[1], if one then {tenths()} else 1/2)
wet[i in 1..3] ~ bernoulli(if i = 1 then {tenths()} else if wet[i - 1] then {tenths()} else 30%)
seen[3] ~ bernoulli(if wet then {tenths()} else {tenths()})
wait ~ geometric(if one then 1/2 else {tenths()})
won[i in 1..4] ~ bernoulli(
    if i = 1 then 1/3 else (1 + count(won[1..i - 1])) / (i + {rng.choice([2, 2, 3])}))
"""


def random_story_event(rng, theme):
    i, j, k = rng.randint(1, 3), rng.randint(1, 2), rng.randint(0, 3)
    sign, colour = rng.choice(["=", "=", "!=", "<", ">="]), rng.choice("rgb")
    return rng.choice(
        [
            [
                "one",
                f"ball[{i}] = {colour}",
                f"ball[{i}] != {colour}",
                f"count(ball = {colour}) {sign} {k}",
                f"{rng.choice(['any', 'all'])}(ball[{j}..3] = {colour})",
                f"ball[{j}] = ball[3]",
                f"distinct(ball) {sign} {i}",
            ],
            [f"die[{j}] {sign} {i}", f"total {sign} {k + 2}", f"max(die) {sign} {i}"] * 2
            + ["two", f"hits {sign} {k}", f"wait {sign} {i + k}", f"distinct(die) = {j}"]
            + [f"sum(die) mod 2 = {j - 1}"],
            [f"wet[{i}]", f"not wet[{i}]", f"seen[{i}]", f"not seen[{i}]", f"count(seen) = {k}"],
            [f"won[{k + 1}]", f"not won[{k + 1}]", f"count(won[{j}..{i + 1}]) {sign} {k}"],
        ][theme]
    )


def random_story_question(rng):
    theme = rng.randrange(4)

    def events(most):
        return [random_story_event(rng, theme) for _ in range(rng.randint(1, most))]

    given = rng.choice(["", f" | {', '.join(events(4 if theme == 2 else 2))}"])
    if rng.random() < 0.2:
        subject = [
            "count(ball = r)",
            rng.choice(["total", "hits", "2 * die[2] - 1"]),
            "sum(seen)",
            "count(won)",
        ]
        return f"{rng.choice(['E', 'Var'])}({subject[theme]}{given})"
    return f"P({rng.choice([' and ', ' or ']).join(events(2))}{given})"


def random_facts_problem(rng):
    joint = [(case, weight + 1) for case, weight in random_joint(rng)]
    names = "ABC"[: rng.choice([2, 2, 3])]

    def measure():
        literals = [rng.choice(["", "", "not "]) + name for name in rng.sample(names, len(names))]
        cut = rng.randint(1, len(names))
        event = rng.choice([" and ", " or "]).join(literals[:cut])
        return event, rng.choice(["true", " and ".join(literals[cut:]) or "true"])

    stated = {measure() for _ in range(2 ** len(names) + 1)} | {
        (name, "true") for name in names[1:]
    }
    facts = [f"{spelt(*one)} = {chance(joint, *one)}" for one in sorted(stated)]
    return "\n".join(["P(A) >= 0", *facts, ""]), [spelt(*measure()) for _ in range(3)]


def lines_of(proof):
    yield proof
    for premise in proof.premises.values():
        yield from lines_of(premise)


def assert_sound(problem, questions):
    """Give the questions that have one number for an answer."""
    solver = Solver(parse_problem(problem + "\n".join(questions)))
    prover, answered = Prover(solver), []
    for question in solver.problem.questions:
        try:
            value = solver.value(question.ask.expr)
        except BayesworkError:
            continue
        if not isinstance(value, Bounds):
            answered.append(question.text)
            prover.start_question()
            if proof := prover.prove(prover.reduced(question.ask.expr)):
                assert proof.value == value, question.text
                for line in lines_of(proof):
                    assert line.value == solver.value(line.term), (question.text, line.rule.title)
    return answered


@pytest.mark.parametrize("seed", SEEDS)
def test_random_stories(seed):
    rng = random.Random(seed)
    story = random_story(rng)
    answered = assert_sound(story, [random_story_question(rng) for _ in range(3)])
    depth, style = (
        rng.choice(["brief", "normal", "full"]),
        rng.choice(["standard", "odds", "frequencies"]),
    )
    for answer in answers_to(story + "\n".join(answered), "--work", depth, "--style", style):
        mark(answer)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_facts(seed):
    facts, questions = random_facts_problem(random.Random(seed))
    for answer in answers_to(facts + "\n".join(assert_sound(facts, questions))):
        mark(answer)
