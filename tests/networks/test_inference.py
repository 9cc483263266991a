"""The dense engine against enumeration."""

import random
from fractions import Fraction
from itertools import combinations, islice, product
from math import prod

import numpy as np
import pytest

from bayeswork.engine.network import arithmetics, contraction, inference, plans
from bayeswork.engine.network.batches import posteriors
from bayeswork.engine.network.explanation import explanations
from bayeswork.engine.network.factors import Factors
from bayeswork.engine.network.orders import _Fills, best_order
from bayeswork.engine.network.source import NetworkSource
from bayeswork.model import limits
from bayeswork.model.errors import BayesworkError
from bayeswork.model.numbers import Real, decimal_text, ratio
from tests.networks import samples


@pytest.fixture(params=["usual", "matrices", "stacks"])
def kernel(request, monkeypatch):
    """Small tables are sent down the paths that large ones take."""
    if request.param != "usual":
        monkeypatch.setattr(plans, "SMALL", 0)
        monkeypatch.setattr(arithmetics, "SMALL", 0)
        monkeypatch.setattr(inference, "_NARROW", 0)
        monkeypatch.setattr(
            arithmetics, "_SMALL_MATRICES", 0 if request.param == "matrices" else 99
        )


def queries(seeds, each=4):
    for seed in seeds:
        chance = random.Random(seed)
        network = samples.random_network(chance)
        worlds = list(samples.worlds(network))
        for _ in range(each):
            yield chance, network, worlds, samples.random_findings(chance, network)


@pytest.mark.parametrize("exact", [True, False])
def test_joint_tables_equal_enumeration(kernel, exact):
    for chance, network, worlds, findings in queries(range(15)):
        names = [node.name for node in chance.sample(network.nodes, chance.randint(0, 3))]
        split = NetworkSource(network, exact).joint(names, findings)
        found = {values: ratio(weight, split.scale) for values, weight in split.weights.items()}
        # A `Real` equals a fraction only if its stated error covers the difference.
        assert found == samples.enumerated(worlds, names, findings)
        assert not (exact and any(isinstance(weight, Real) for weight in found.values()))


@pytest.mark.parametrize("way", ["reused", "fresh", "exact"])
def test_marginals_equal_enumeration(kernel, monkeypatch, way):
    monkeypatch.setattr(inference, "_REUSABLE", 0 if way == "fresh" else 10**6)
    for _, network, worlds, findings in queries(range(20, 26)):
        source = NetworkSource(network, way == "exact")
        tables = source.inference.marginals(source.findings(findings))
        hidden = [node for node in network.nodes if node.name not in findings]
        for node, (table, *_) in zip(hidden, tables, strict=True):
            joint = samples.enumerated(worlds, [node.name], findings)
            expected = np.array([joint.get((state,), 0) for state in node.states], float)
            assert np.array(table / (table.sum() or 1), float) == pytest.approx(
                expected / (expected.sum() or 1)
            )


def test_flat_marginals_equal_enumeration():
    for _, network, worlds, findings in queries(range(30, 40)):
        source = NetworkSource(network, False)
        shares = source.inference.flat_marginals(source.findings(findings))
        if not (total := samples.enumerated(worlds, [], findings).get(())):
            assert shares is None
            continue
        joints = {n: samples.enumerated(worlds, [n.name], findings) for n in network.nodes}
        expected = [joint.get((s,), 0) / total for n, joint in joints.items() for s in n.states]
        assert shares == pytest.approx(expected)


@pytest.mark.parametrize("planning", [1e-9, 1e9], ids=["by blanks", "together"])
def test_batches_equal_enumeration(kernel, monkeypatch, planning):
    monkeypatch.setattr("bayeswork.engine.network.batches._PLANNING_COST", planning)
    for chance, network, worlds, _ in queries(range(40, 46), each=1):
        target, *others = chance.sample(network.nodes, 5)
        factors = Factors(network)
        cases = [
            {n.name: chance.choice(n.states) for n in others if chance.random() < 0.5 + at / 4}
            for _ in range(40)
            for at in [chance.random()]
        ]
        codes = {
            factors.axes[n.name]: np.array(
                [n.states.index(case[n.name]) if n.name in case else -1 for case in cases]
            )
            for n in others
        }
        found = posteriors(factors, factors.axes[target.name], codes, len(cases))
        for case, column in zip(cases, found.T, strict=True):
            joint = samples.enumerated(worlds, [target.name], case)
            total = sum(joint.values()) or float("nan")
            expected = [joint.get((state,), 0) / total for state in target.states]
            assert column == pytest.approx(expected, nan_ok=True)


def test_explanations_are_all_the_most_probable_worlds(kernel):
    for seed in range(25):
        chance = random.Random(seed)
        network = samples.random_network(chance, count=5, digits=1)
        findings = samples.random_findings(chance, network)
        source = NetworkSource(network, False)
        joint = samples.enumerated(samples.worlds(network), list(source.values), findings)
        factors = source.inference.factors
        found = [
            tuple(node.states[states[axis]] for axis, node in factors.nodes.items())
            for states in explanations(factors, source.findings(findings))
        ]
        assert sorted(found) == sorted(w for w, p in joint.items() if p == max(joint.values()))


def test_ties_are_found_one_at_a_time():
    coins = samples.network_of({f"c{at}": ("H T", "", ["1 1"]) for at in range(200)})
    assert len(list(islice(explanations(Factors(coins), {}), 3))) == 3


def test_a_thousand_rare_findings_do_not_underflow():
    source = NetworkSource(samples.witnesses(1000), False)
    split = source.joint(["cause"], {f"f{at}": "yes" for at in range(1000)})
    assert decimal_text(split.evidence, 10) == "5e-2001"
    assert decimal_text(split.posterior()["b",], 10) == "1e-1000"


def test_findings_that_pull_both_ways_cancel():
    tables = {"cause": ("a b", "", ["0.25 0.75"]), "copy": ("a b", "cause", ["1 0", "0 1"])}
    tables |= {f"f{at}": ("yes no", "cause", ["0.5 0.5", "1e-9 1"]) for at in range(60)}
    tables |= {f"g{at}": ("yes no", "copy", ["1e-9 1", "0.5 0.5"]) for at in range(60)}
    source = NetworkSource(samples.network_of(tables), False)
    findings = dict.fromkeys(list(tables)[2:], "yes")
    assert source.joint(["cause"], findings).posterior()["a",] == Fraction(1, 4)
    codes = {axis: np.array([0, -1]) for axis in source.findings(findings)}
    factors = source.inference.factors
    assert posteriors(factors, factors.axes["cause"], codes, 2)[0] == pytest.approx([0.25, 0.25])


def test_impossible_findings_far_from_the_target_are_noticed():
    network = samples.network_of(
        {"x": ("a b", "", ["1 1"]), "y": ("a b", "", ["1 0"]), "z": ("a b", "y", ["1 0", "0 1"])}
    )
    assert not NetworkSource(network, False).joint(["x"], {"z": "b"}).weights


@pytest.mark.parametrize("exact", [True, False])
def test_a_cutset_gives_the_same_answer_in_less_memory(monkeypatch, exact):
    network, findings = samples.grid(5, states=3), {"g4_4": "s1", "g3_4": "s0"}
    expected = NetworkSource(network, True).joint(["g2_2"], findings).posterior()
    cutsets, choose = [], contraction.cutset_for
    monkeypatch.setattr(limits, "NETWORK_BYTES", 1_300 * (200 if exact else 8))
    monkeypatch.setattr(
        contraction, "cutset_for", lambda *given: cutsets.append(choose(*given)) or cutsets[-1]
    )
    source = NetworkSource(network, exact)
    assert source.joint(["g2_2"], findings).posterior() == expected
    assert cutsets[0][0]


@pytest.mark.parametrize("seed", range(4))
def test_explanations_and_their_ties_are_the_same_a_slice_at_a_time(monkeypatch, seed):
    chance, names = random.Random(seed), "abcdefg"
    rows = [[chance.choice(["1 1", "1 3", "3 1"]) for _ in range(2**at)] for at in range(7)]
    network = samples.network_of(
        {n: ("x y", [*names[:at]], rows[at]) for at, n in enumerate(names)}
    )
    weights = {
        case: prod(node.table[case[: at + 1]] for at, node in enumerate(network.nodes))
        for case in product((0, 1), repeat=7)
    }
    best = [case for case, weight in weights.items() if weight == max(weights.values())]
    monkeypatch.setattr(limits, "NETWORK_BYTES", 200 * 8)
    found = NetworkSource(network, False).explanations({})
    assert sorted(tuple("xy".index(each[name]) for name in names) for each in found) == best


def test_a_grid_is_swept_from_one_side():
    factors = Factors(samples.grid(20))
    assert best_order(factors.scopes.values(), factors.sizes).work < 400 * 2**21


@pytest.mark.parametrize("seed", range(5))
def test_corrected_fills_equal_those_counted_afresh(seed):
    chance = random.Random(seed)
    sizes = {axis: chance.randint(2, 5) for axis in "abcdefghijklmn"}
    edges = chance.sample(list(combinations(sizes, 2)), 25)
    graph = {axis: {axis}.union(*(edge for edge in edges if axis in edge)) for axis in sizes}
    fills = _Fills(graph, lambda axes: sum(map(sizes.get, axes)))
    for summed in chance.sample(list(sizes), len(sizes)):
        for axis in chance.sample(list(graph), len(graph) // 2):
            apart = [(a, b) for a, b in combinations(graph[axis], 2) if a not in graph[b]]
            assert fills.of(axis) == sum(sizes[a] * sizes[b] for a, b in apart)
        fills.sum_out(summed)


def test_a_hopeless_query_is_refused_with_its_figures():
    with pytest.raises(
        BayesworkError, match=r"at least .*e.1\d multiplications.*1.0e.11"
    ) as refusal:
        NetworkSource(samples.grid(14, states=9), False).joint(["g13_13"], {})
    assert refusal.value.kind == "limit"


def test_marginals_that_are_too_dear_together_are_refused_before_any_is_run(monkeypatch):
    source = inference.Inference(samples.grid(6, states=3), exact=False)
    dearest = max(source.planned(axis, {})[0].work for axis in source.factors.nodes)
    monkeypatch.setattr(limits, "NETWORK_WORK", dearest)
    monkeypatch.setattr(inference, "_REUSABLE", 0)
    monkeypatch.setattr(inference, "HOPELESS", 0)
    monkeypatch.setattr(inference, "run_safely", None)
    with pytest.raises(BayesworkError, match="multiplications"):
        source.marginals({})
