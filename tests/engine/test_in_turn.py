"""The splits that one sweep gives after each observation, against each worked out afresh."""

import pytest

from bayeswork.answers.solver import Solver
from bayeswork.api.loading import parse_problem
from bayeswork.model.expressions import Evidence

STORIES = {
    "tosses": "t[] ~ {H: 1/p, T: rest}\nobserve t = [H, T, T, H]",
    "an urn": "t[] ~ urn(H: p, T: 3) without replacement\nobserve t = [H, T, T, H]",
    "a hidden chain": """
wet[i in 1..4] ~ bernoulli(if i = 1 then 1/2 else if wet[i - 1] then 1/p else 1/5)
seen[4] ~ bernoulli(if wet then 0.9 else 0.2)
observe seen = [true, false, false, true]
""",
    "evidence of all kinds": """
a ~ binomial(3, 1/p)
b ~ choice(a..6)
observe a > 0
observe a != 2
observe b > 4
observe b likelihood {0: 1, 1: 1, 2: 1, 3: 1, 4: 1, 5: 2, 6: 3}
""",
}


@pytest.mark.parametrize("name", STORIES)
def test_one_sweep_gives_every_step(name):
    problem = parse_problem(f"p ~ choice(2..4)\n{STORIES[name]}\nupdates(p)")
    engine, ask = Solver(problem).story, problem.questions[0].ask
    splits = engine.splits_in_turn([ask.subject], ask.evidence)
    assert list(splits) == [1, 2, 3, 4]
    for count, split in splits.items():
        afresh = engine.split([ask.subject], Evidence(ask.evidence.observations[:count]))
        assert (split.posterior(), split.evidence) == (afresh.posterior(), afresh.evidence)
