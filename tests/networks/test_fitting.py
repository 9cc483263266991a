"""Learning tables from cases."""

import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas
import polars
import pytest

import bayeswork as bw
from bayeswork.engine.network import fitting
from bayeswork.formats.networks.reading import read_network
from tests.networks import samples


def tables(path):
    return {node.name: node.table for node in read_network(Path(path)).nodes}


@pytest.mark.parametrize(("prior", "share"), [(1, 3 / 5), (0, 2 / 3), (0.5, 5 / 8)])
def test_complete_cases_give_posterior_means(run, prior, share):
    rows = ["TRUE,None,positive,no"] * 2 + ["FALSE,NA,positive,yes"]
    Path("cases.csv").write_text("\n".join(["Disease,Pain,Test,Recall", *rows]))
    result = run(f"fit clinic.bif cases.csv -o out.bif --prior {prior}")
    assert f"Dirichlet prior of {prior}" in result.stderr
    assert tables("out.bif")["Disease"][0] == pytest.approx(share)
    assert tables("out.bif")["Recall"][1].tolist() == [0.5, 0.5]


def test_naive_bayes_finds_its_states_in_the_cases(run):
    Path("cases.csv").write_text("id,sky,play\n1,sun,yes\n2,Sun ,yes\n3,sun,no\n4,None,no\n5,,no\n")
    assert run("fit --naive-bayes play cases.csv --ignore id -o out.xdsl").exit_code == 0
    play, sky = read_network(Path("out.xdsl")).nodes
    assert (play.states, sky.states, sky.parents) == (("no", "yes"), ("None", "sun"), ("play",))
    assert play.table == pytest.approx([4 / 7, 3 / 7])
    assert sky.table[:, 1] == pytest.approx([2 / 4, 3 / 4])


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("Test\npositive\nmaybe\n", "clinic.bif", 'row 3: Test has no state "maybe"'),
        ("Test\n", "clinic.bif", "no cases"),
        ("Test\npositive\n", "clinic.bif --prior -1", "prior"),
        ("y,id\n" + "".join(f"a,{n}\n" for n in range(20)), "--naive-bayes y", "too many"),
    ],
)
def test_bad_cases_are_refused(run, text, arguments, cause):
    Path("cases.csv").write_text(text)
    result = run(f"fit {arguments} cases.csv -o out.bif")
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize("wide", [False, True])
def test_em_ends_where_enumerated_expected_counts_leave_the_tables_alone(monkeypatch, wide):
    monkeypatch.setattr(fitting, "_SETTLED", 1e-9)
    monkeypatch.setattr(fitting, "_LEAST_EXPONENT", 1 if wide else -500)
    truth = samples.random_network(random.Random(3), count=4, fewest=2)
    columns = samples.simulated(truth, 40, seed=0, blanks=0.3)
    columns["v1"] = samples.simulated(truth, 40, seed=0)["v1"]
    fitted = fitting.fit(truth, columns, prior=1).network
    worlds, counts = list(samples.worlds(fitted)), Counter()
    for row in range(40):
        seen = {n.name: n.states[at] for n in truth.nodes if (at := columns[n.name][row]) >= 0}
        joint = samples.enumerated(worlds, list(columns), seen)
        counts.update({world: float(p / sum(joint.values())) for world, p in joint.items()})
    states = {node.name: node.states for node in truth.nodes}
    for node in fitted.nodes:
        expected = np.ones(node.table.shape)
        for world, count in counts.items():
            at = dict(zip(states, map(tuple.index, states.values(), world), strict=True))
            expected[tuple(at[name] for name in (*node.parents, node.name))] += count
        assert node.table == pytest.approx(expected / expected.sum(-1, keepdims=True), abs=1e-4)


def test_em_is_not_misled_by_blanks_that_depend_on_what_was_seen():
    truth = samples.network_of({"x": ("a b", "", ["1 1"]), "y": ("a b", "x", ["9 1", "2 8"])})
    columns = samples.simulated(truth, 20_000, seed=1)
    columns["x"][(columns["y"] == 0) & (np.arange(20_000) % 4 > 0)] = -1
    for found, node in zip(fitting.fit(truth, columns, 1).network.nodes, truth.nodes, strict=True):
        assert found.table == pytest.approx(node.table, abs=0.02)


@pytest.mark.parametrize("read", [str, pandas.read_csv, polars.read_csv])
def test_python_fits_a_file_or_a_frame(run, read):
    Path("cases.csv").write_text("sky,play\nsun,yes\nsun,yes\nsun,no\nrain,no\n,no\n")
    model = bw.fit(read("cases.csv"), naive_bayes="play")
    assert model.posterior("play", {"sky": "sun"})["yes"] == pytest.approx(9 / 17, abs=1e-3)
    again = pickle.loads(pickle.dumps(bw.fit(read("cases.csv"), model, prior=0)))
    assert float(again.ask("P(play = yes)")) == pytest.approx(2 / 5)


def test_python_warns_of_a_hidden_variable_and_needs_a_structure(run):
    cases = pandas.DataFrame({"Test": ["positive"]})
    with pytest.warns(UserWarning, match="no column gives Disease"):
        bw.fit(cases, bw.load("clinic.bif"))
    with pytest.raises(bw.BayesworkError, match="either a model or a column"):
        bw.fit(cases)


def test_a_classifiers_states_are_read_as_a_table_of_cases_is(tmp_path):
    (path := tmp_path / "t.csv").write_text("ill,dose\nYes,1\nyes.,1.0\nYes,1\nNo,NA\nNo,2\n")
    model = bw.fit(path, naive_bayes="ill")
    assert model.posterior("dose", {"ill": "Yes"}) == pytest.approx({"1": 4 / 5, "2": 1 / 5})
    path.write_text("ill,dose\nYes,1\nYes*,2\n")
    with pytest.raises(bw.BayesworkError, match="may or may not"):
        bw.fit(path, naive_bayes="ill")
