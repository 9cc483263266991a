"""Scoring files and frames."""

import csv
import io
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import bayeswork as bw

CASES = {
    "id": ["007", "=1+1", "-5", "x"],
    "Pain": ["None", "NA", None, "007"],
    "Test": ["positive", None, None, "negative"],
}
EXPECTED = [0.018 / (0.018 + 0.126), 0.03 / (0.03 + 0.18), 0.1, 0.005 / (0.005 + 0.072)]
SHARE = "P(Disease = TRUE)"


@pytest.fixture
def score(run):
    def scored(text, options=""):
        Path("cases.csv").write_text(text, encoding="utf-8", newline="")
        result = run(f"score clinic.bif cases.csv --target Disease {options}")
        return result, list(csv.DictReader(io.StringIO(result.stdout)))

    return scored


@pytest.mark.parametrize(
    "text",
    [
        "id,Pain,Test\n007,None,positive\n=1+1,NA,\n-5,,\nx,007,negative\n",
        "\ufeffWard\r\n\r\nid;PAIN;test\r\n007;none;Positive \r\n=1+1;NA\r\n-5; ;\r\nx;7;negative",
    ],
    ids=["clean", "as typed"],
)
def test_cells_are_states_or_blanks_and_the_rest_passes_through(score, monkeypatch, text):
    monkeypatch.setattr("bayeswork.formats.columns.CHUNK_CELLS", 30)
    result, rows = score(text)
    assert result.exit_code == 0
    assert [float(row[SHARE]) for row in rows] == pytest.approx(EXPECTED)
    assert [row["id"] for row in rows] == ["007", "'=1+1", "-5", "x"]


def test_bad_rows_get_errors_and_the_others_go_on(score):
    result, rows = score("Test,Recall\npostive,no\nnegative,yes\npositive,no\npositive,no,extra\n")
    assert result.exit_code == 1
    assert [row[SHARE] and round(float(row[SHARE]), 3) for row in rows] == ["", "", 0.333, ""]
    misspelt, impossible, fine, overlong = (row["error"] for row in rows)
    assert 'did you mean "positive"' in misspelt
    assert "Test = negative" in impossible
    assert (fine, overlong) == ("", "this row has more cells than the header")
    assert "row 2" in result.stderr


def test_numbers_are_never_taken_for_positions(score):
    assert 'Recall has no state "0"' in score("id,Recall\na,0\n")[1][0]["error"]


def test_other_words_for_blank_must_be_named(score):
    assert '--blank "NA"' in score("Test,Pain\nNA,NA\n")[1][0]["error"]
    assert float(score("Test,Pain\nNA,NA\n", "--blank NA")[1][0][SHARE]) == pytest.approx(1 / 7)


def test_the_targets_own_column_is_not_evidence(score):
    _, (row,) = score("Disease,Test,error\nTRUE,positive,mine\n")
    assert (float(row[SHARE]), row["error"], row["error_"]) == (pytest.approx(1 / 3), "mine", "")


@pytest.mark.parametrize(
    ("header", "cause"),
    [("Test,Recal", "close to Recall"), ("Test,TEST", "both give"), ("a,b", "none of the columns")],
)
def test_a_doubtful_column_stops_the_run_and_leaves_the_old_output(score, header, cause):
    Path("out.csv").write_text("old")
    result, _ = score(f"{header}\npositive,no\n", "-o out.csv")
    assert (result.exit_code, Path("out.csv").read_text()) == (1, "old")
    assert cause in " ".join(result.stderr.split())


def test_a_doubtful_column_can_be_ignored(score):
    assert score("Test,Recal\npositive,no\n", "--ignore Recal")[0].exit_code == 0


def test_parquet_keeps_its_types(run):
    pq.write_table(pa.table(CASES | {"age": [1, 2, None, 4]}), "cases.parquet")
    assert run("score clinic.bif cases.parquet --target Disease -o out.parquet").exit_code == 0
    found = pq.read_table("out.parquet").to_pydict()
    assert found[SHARE] == pytest.approx(EXPECTED)
    assert (found["id"], found["age"]) == (CASES["id"], [1, 2, None, 4])


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_comes_back_as_its_own_kind(clinic, kind):
    model = bw.load(clinic)
    scores = model.score(kind(CASES), "Disease")
    assert type(scores) is type(kind(CASES))
    assert pa.table(scores).to_pydict() == {
        "TRUE": pytest.approx(EXPECTED),
        "FALSE": pytest.approx([1 - share for share in EXPECTED]),
    }
    flawed = pa.table(model.score(kind({"Test": ["positive", "?"]}), "Disease")).to_pydict()
    assert flawed["TRUE"] == [pytest.approx(1 / 3), None]
    assert [bool(error) for error in flawed["error"]] == [False, True]
    assert len(model.score(kind({"Test": []}), "Disease")) == 0


@pytest.mark.parametrize("dtype", [object, "boolean", "category"])
def test_pandas_keeps_its_index_and_its_own_types_are_understood(clinic, dtype):
    frame = pd.DataFrame({"Disease": [True, None, False]}, index=[5, 3, 3]).astype(dtype)
    scores = bw.load(clinic).score(frame, "Test")
    assert list(scores.index) == [5, 3, 3]
    assert list(scores["positive"]) == pytest.approx([0.9, 0.27, 0.2])


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_list_in_a_cell_is_an_error_of_its_row(clinic, kind):
    (error,) = bw.load(clinic).score(kind({"Test": [["positive"]]}), "Disease")["error"]
    assert "Test has no state" in error


def test_facts_and_observations_score_too(clinic):
    facts = bw.parse("P(ill) = 1%\nP(hit | ill) = 90%\nP(hit | not ill) = 9%")
    assert facts.score(pd.DataFrame({"hit": [1.0]}), "ill")["true"][0] == pytest.approx(10 / 109)
    model = bw.load(clinic).observe("Test = positive")
    scores = model.score(pd.DataFrame({"Test": [None, "negative"]}), "Disease")
    assert scores["TRUE"][0] == pytest.approx(1 / 3)
    assert "impossible" in scores["error"][1]


@pytest.mark.slow
def test_a_dask_frame_is_scored_on_two_workers(clinic):
    import dask.dataframe as dd
    from dask.distributed import Client, LocalCluster

    frame = dd.from_pandas(pd.DataFrame({k: v * 50 for k, v in CASES.items()}), npartitions=4)
    scores = bw.load(clinic).score(frame, "Disease")
    clinic.unlink()
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        found = scores.compute()
    assert list(found["TRUE"]) == pytest.approx(EXPECTED * 50)
    assert found["error"].isna().all()
