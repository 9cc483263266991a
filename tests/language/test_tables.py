"""Tables as people save them give the clean table's answer, or a message that names the cause."""

import re
from fractions import Fraction as F

import pytest

import bayeswork as bw
from bayeswork.api.loading import parse_problem
from bayeswork.formats.folders import Folder
from bayeswork.formats.tables import open_table
from tests.workbooks import write_workbook

CLEAN = "town,dose,cured\nZürich,0.5,Yes\nBern,1.5,No\nBern,2,Yes\nBern,0.5,Yes\n"
QUESTION = 'cases "t.csv"\nE(dose | cured, town = Bern)'


def exported(header, row, end=""):
    cases = (line.split(",") for line in CLEAN.splitlines()[1:])
    return "\n".join([header, *(row.format(*c, n=n) for n, c in enumerate(cases, 1)), end])


EXPORTS = {
    "R's write.csv": exported('"","town","dose","cured"', '"{n}","{}",{},"{}"'),
    "R's write.table": exported('"town" "dose" "cured"', '"{n}" "{}" {} "{}"'),
    "pandas": exported(",town,dose,cured", "{n},{},{},{}"),
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian": CLEAN.encode("utf-16-be"),
    "a form": exported("time,town,dose,cured,any notes?", '1/{n}/2024,{},{},{},"a, b\n""c"""'),
    "opened with the wrong delimiter": exported('"town,dose,cured"', '"{},{},{}"'),
    "text kept by a formula": exported("town,dose,cured", '="{}",="{}",{}'),
    "a last column with no name": exported("town,dose,cured,", "{},{},{},x{n}"),
    "Markdown": exported("| town | dose | cured |\n|---|--:|:-:|", "| {} | {} | {} |"),
    "psql": exported(" town | dose | cured\n------+------+------", " {} | {} | {}", "(4 rows)"),
    "printed": exported("town    dose  cured", "{:8}{:6}{}"),
    "a title with commas": "Doses, 2024, Bern\n" + CLEAN,
    "a title set apart": "Doses, cures, towns\n\n" + CLEAN,
    "comments": "# made, by, hand\n" + CLEAN,
    "two files joined": CLEAN.replace("Bern,2,", "\ufefftown,dose,cured\nBern,2,"),
    "unseen rows": CLEAN + "\u200b\n\x1a",
}


@pytest.fixture
def answer(tmp_path):
    def solve(table, text=QUESTION):
        (tmp_path / "t.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        return bw.parse(text, tmp_path).answers()[-1].value

    return solve


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        "A made-up trial\n\n" + CLEAN,
        "A made-up trial,,\n" + CLEAN,
        CLEAN + "\nSource: made up\n* doses in mg,,\n",
        CLEAN.replace("Bern,2,", "town,dose,cured\nBern,2,"),
        CLEAN.replace("Bern,2,", "Bern,２,"),
        CLEAN.replace("Bern,2,Yes", "BERN,2,yes"),
        CLEAN.replace("0.5", '"0,5"').replace("1.5", '"1,5"'),
        *EXPORTS.values(),
    ],
)
def test_same_answer(answer, table):
    assert answer(table) == F(5, 4)
    assert answer(table, 'cases "t.csv"\nn(true)') == 4


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (CLEAN.encode("cp1252"), r'"Z\?rich" is in some other encoding.*CSV UTF-8'),
        (CLEAN.encode("utf-16")[:-1], "cut short"),
        (CLEAN.replace("1.5,No", '1.5,"No'), "line 3 .* quotation mark"),
        (CLEAN.replace("No", '"No').replace("2,Yes", '2,"Yes"'), "line 3 .* quotation mark"),
        ("town,dose\nBern,0,5\nChur,1,5\n", "row 2 .* more cells"),
        (CLEAN + "Total,4.5,\nAverage,1.125,\n", "row 6 .* remove that row"),
        (CLEAN.replace("cured\n", "cured\n,-,\n"), "row 2 .* units"),
        ("", "empty"),
        ("town,dose,cured\n", "no rows"),
        (CLEAN + "Bern,0,5,Yes\n", "row 6"),
        (CLEAN + "Total,4.5,\n", "remove that row"),
        (CLEAN + ",Sum,4.5\n", "remove that row"),
        (CLEAN + "Source: a survey, 2020\n", "row 6 .* a note"),
        (CLEAN + "All of these are made up\n", "row 6 .* a note"),
        (CLEAN.replace("cured\n", "cured\n,mg,\n"), "row 2 .* units"),
        (CLEAN.replace("cured\n", "cured\nname,mg/kg,yes/no\n"), "row 2 .* units"),
        ("town,cured\n(name),(yes/no)\nBern,Yes\nChur,No\n", "row 2 .* units"),
        ("dose\tage\n1.250\t0,5\n3\t7\n", "thousands"),
        (CLEAN.replace("cured", "dose"), "two columns"),
        ('dose,cured\n"1,250",Yes\n3,No\n', "thousands"),
        ("town,Freq\nBern,3\nChur,1\n", 'weight "Freq"'),
    ],
)
def test_refused(answer, table, words):
    with pytest.raises(bw.BayesworkError, match=words):
        answer(table)


@pytest.mark.parametrize(
    "first", ["Chur,NA,No", "Bern,lost,No", "Chur,<0.5,Partly", "Chur,,", "Chur,-,Partly"]
)
def test_an_odd_first_case_is_still_a_case(answer, first):
    assert answer(CLEAN.replace("cured\n", f"cured\n{first}\n"), 'cases "t.csv"\nn(true)') == 5


@pytest.mark.parametrize(
    ("table", "mean"), [('a,b\n"1,250",0.5\n', 1250), ("a\tb\n1,250\t0,5\n", F(5, 4))]
)
def test_other_columns_show_the_decimal_mark(answer, table, mean):
    assert answer(table, 'cases "t.csv"\nE(a)') == mean


@pytest.mark.parametrize(("law", "table"), [("choice(H, T)", "H\nT\n"), ("poisson(2)", "1\n3\n")])
def test_the_first_value_is_never_lost_as_a_header(answer, law, table):
    with pytest.raises(bw.BayesworkError, match="header"):
        answer(table, f'x[] ~ {law}\nobserve x from "t.csv"\nP(x[1])')


def test_an_empty_row_below_the_header_does_not_make_it_a_title(answer):
    table = "name,colour\n\nAnn,green\nBob,red\nCy,red\n"
    assert answer(table, 'cases "t.csv"\nP(colour = red)') == F(2, 3)


def test_weights(answer):
    table = "town,Freq\nBern,3\nChur,1\n"
    assert answer(table, 'cases "t.csv" weight "Freq"\nP(Bern)') == F(3, 4)
    assert answer(table, 'cases "t.csv" weight 1\nP(Bern)') == F(1, 2)
    with pytest.raises(bw.BayesworkError, match="many"):
        answer(table + "Zug,many\n", 'cases "t.csv" weight "Freq"\nP(Bern)')


def test_margins_are_never_counted_as_cases(answer):
    table = 'town,ill,n\nBern,yes,"1,000"\nBern,no,500\nBern,Sum,{}\nChur,yes,7\nChur,Sum,7\n'
    text = 'cases "t.csv" weight "N"\nn(Bern)'
    with pytest.raises(bw.BayesworkError, match='"Sum" count the others again'):
        answer(table.format(1500), text)
    assert answer(table.format(2), text) == 1502


GROUPS = "town,dose\n{}Bern,1\nBern,2.5\n{}Chur,2\nChur,4\n{}Zug,1\nZug,1\nZug,3\nZug,1\n"


@pytest.mark.parametrize(
    "rows",
    [
        ("", "", "Total,9.5\n"),
        ("", "Total,\n", ""),
        ("", "Subtotal,3.5\n", "Subtotal,6\n"),
        ("", "Bern Total,3.5\n", "Chur Total,6\n"),
        ("", " TOTAL:,3.5000000000000004\n", ""),
        ("Total,15.5\n", "", ""),
        ("", "Average,\n", ""),
    ],
)
@pytest.mark.parametrize(
    "text", ['cases "t.csv"\nE(dose)', 'dose[] ~ normal(0, 9)\nobserve dose from "t.csv"\n1']
)
def test_a_total_among_the_cases_is_refused(answer, rows, text):
    with pytest.raises(bw.BayesworkError, match="count the others again"):
        answer(GROUPS.format(*rows), text)


@pytest.mark.parametrize(
    "rows",
    [
        ("", "Total,3\n", ""),
        ("Total,2\n", "Total,\n", "Total,5\n"),
        ("Average,1\n", "Average,3.5\n", "Average,2\n"),
    ],
)
def test_a_label_like_a_total_is_still_a_case(answer, rows):
    assert answer(GROUPS.format(*rows), 'cases "t.csv"\nn(true)') == 8 + sum(map(bool, rows))


def test_blanks(answer):
    table = "town,dose\nBern,1\n,3\nChur,\nChur,8\n"
    assert answer(table, 'cases "t.csv"\nP(town = blank or dose = blank)') == F(1, 2)
    assert answer(table, 'cases "t.csv"\nE(dose | dose != blank)') == 4


def test_case_that_tells_values_apart_is_kept(answer):
    assert answer("gene,ill\nAA,no\nAa,no\naa,yes\naa,no\n", 'cases "t.csv"\nP(ill | aa)') == F(
        1, 2
    )


@pytest.mark.parametrize(
    "table",
    ["x\n0.5\n1.5\n", "x\n0,5\n1,5\n", "Readings\nx\n0,5\n\n1,5\n", "X;y\n0,5;a\n1,5;b\n;c"],
)
def test_observed_column(answer, table):
    text = 'x[] ~ choice(0.5, 1.5, 5)\nobserve x from "t.csv" column "x"\nE(x[1] + 10 * x[2])'
    assert answer(table, text) == F(31, 2)


def test_observed_truths(answer):
    text = 'x[] ~ bernoulli(1/2)\nobserve x from "t.csv"\nE(count(x[1..4]))'
    assert answer("hit\nTRUE\n0\n 1\nyes\n", text) == 3


def test_cells_are_streamed_as_typed(tmp_path):
    (path := tmp_path / "t.csv").write_text('id,state,note\n007,None\n\n8,NA,"a, b",extra\n')
    with open_table(path) as table:
        assert table.columns == ("id", "state", "note")
        assert list(table.rows) == [(2, ["007", "None", ""]), (4, ["8", "NA", "a, b", "extra"])]


def test_workbook(tmp_path):
    cells = {"A2": "><v>0.30000000000000004</v>", "A3": "><v>2</v>"}
    write_workbook(tmp_path / "t.xlsx", cells)
    assert parse_problem('cases "t.xlsx"', tmp_path).variables["dose"].values == (F(3, 10), 2)
    write_workbook(tmp_path / "t.xlsx", cells | {"A4": 't="e"><v>#DIV/0!</v>'})
    assert "#DIV/0!" in parse_problem('cases "t.xlsx"', tmp_path).variables["dose"].values
    (tmp_path / "broken.xlsx").write_text(CLEAN, "utf-8")
    with pytest.raises(bw.BayesworkError, match="not a workbook"):
        parse_problem('cases "broken.xlsx"', tmp_path)


def test_a_cover_sheet_is_passed_over(tmp_path):
    write_workbook(tmp_path / "t.xlsx", {"A2": "><v>2</v>"}, cover="Exported from the ward")
    assert parse_problem('cases "t.xlsx"', tmp_path).variables["dose"].values == (2,)


def test_a_folder_can_be_confined_or_denied(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    for folder in (tmp_path, inner):
        (folder / "t.csv").write_text(CLEAN, "utf-8")
    (inner / "link.csv").symlink_to(tmp_path / "t.csv")
    assert "dose" in parse_problem('cases "../t.csv"', inner).variables
    assert "dose" in parse_problem('cases "t.csv"', Folder(inner, confined=True)).variables
    for name in ("../t.csv", "link.csv", tmp_path / "t.csv"):
        with pytest.raises(bw.BayesworkError, match="outside"):
            parse_problem(f'cases "{name}"', Folder(inner, confined=True))
    with pytest.raises(bw.BayesworkError, match="cannot be read"):
        parse_problem('cases "t.csv"', Folder(None))


@pytest.mark.parametrize("saved", [str.upper, str.title, str.lower])
@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("E(dose | cured, town = Bern)", F(5, 4)),
        ("P(dose = 2 or 1.5 = dose)", F(1, 2)),
        ('P(Zürich or cured = "No")', F(1, 2)),
        ("P(Bern = town | cured in {Yes})", F(2, 3)),
        ("given_dose = if cured then dose else 0\nE(given_dose)", F(3, 4)),
        ("place = town\nP(place = town)", 1),
        ("hit ~ given cured:\n    Yes: bernoulli(1/3)\n    No: false\nP(hit)", F(1, 4)),
        ("hit ~ given dose > 1:\n    true: bernoulli(dose / 2)\n    else: false\nP(hit)", F(7, 16)),
    ],
)
def test_a_table_may_be_in_any_letter_case(answer, saved, question, value):
    assert answer(saved(CLEAN), f'cases "t.csv"\n{question}') == value


def test_the_problems_own_words_are_not_taken_for_columns(answer):
    text = 'cases "t.csv"\nlevel = if High > 5 then high else low\nP(level = high)'
    assert answer("High,Low\n9,1\n4,2\n3,1\n", text) == F(1, 3)


@pytest.mark.parametrize("question", ["P(dose > 1)", "P(gene = aA)", "P(aA)"])
def test_a_word_that_fits_two_spellings_is_refused(answer, question):
    with pytest.raises(bw.BayesworkError, match="did you mean"):
        answer("Dose,DOSE,gene\n1,2,AA\n3,4,Aa\n", f'cases "t.csv"\n{question}')


@pytest.mark.parametrize(
    "junk", ["{}\u200b", "\ufeff{}", "{}\xa0", "\u200e{}", "{}\0", '{}"', "'{}", "“{}”", "'{}'"]
)
def test_junk_round_a_cell_is_passed_over(answer, junk):
    row = ",".join(map(junk.format, ("Bern", "2", "Yes")))
    assert answer(CLEAN.replace("Bern,2,Yes", row).replace("dose", junk.format("dose"))) == F(5, 4)


@pytest.mark.parametrize("mark", ["*", " †", "¹", "[1]", "?"])
@pytest.mark.parametrize("cell", ["Bern", "0.5"])
def test_a_marked_cell_is_refused_where_its_column_is_used(answer, cell, mark):
    table = CLEAN.replace(cell, cell + mark, 1)
    for question in ("P(town = Bern, dose = 0.5)", "P(Bern, dose > 1)"):
        with pytest.raises(bw.BayesworkError, match=re.escape(f'"{cell}{mark}"')):
            answer(table, f'cases "t.csv"\n{question}')
    assert answer(table, 'cases "t.csv"\nP(cured)') == F(3, 4)


@pytest.mark.parametrize(
    ("one", "other"), [("A", "A*"), ("O", "O+"), ("1", "1A"), ("A", "a"), ("120/80", "150/100")]
)
def test_labels_that_only_look_marked_stay_apart(answer, one, other):
    assert answer(f"x\n{one}\n{other}\n{other}\n", f'cases "t.csv"\nP(x = "{one}")') == F(1, 3)


@pytest.mark.parametrize("gap", ["NA", "n/a", "-", "–", ".", "NaN", "#N/A", "#NULL!"])
def test_a_word_for_missing_among_numbers_is_blank(answer, gap):
    table = f"{CLEAN}Bern,{gap},Yes\n"
    assert answer(table, 'cases "t.csv"\nE(dose | dose != blank)') == F(9, 8)
    assert answer(table, f'cases "t.csv"\nP(dose = "{gap}")') == F(1, 5)
    with pytest.raises(bw.BayesworkError, match="blank"):
        answer(table)


@pytest.mark.parametrize(
    "cells",
    [
        ('"$1,250.50"', "-$0.50"),
        (" $ 1250.50 ", "($0.50)"),
        ('"1.250,50 €"', '"-0,50 €"'),
        ("CHF 1'250.50", "CHF -0.50"),
        ('"£1,250"', "£0"),
        ('"125,050%"', "-50.0%"),
    ],
)
def test_money_and_percentages_are_numbers(answer, cells):
    assert answer("x,y\n{},a\n{},b\n".format(*cells), 'cases "t.csv"\nE(x)') == 625


@pytest.mark.parametrize(
    ("cells", "words"),
    [("$5 €6 $7", "labels"), ("5% 6 7%", "lost its %"), ("5 lost 7", "lost among its numbers")],
)
def test_numbers_that_do_not_go_together_are_refused(answer, cells, words):
    with pytest.raises(bw.BayesworkError, match=words):
        answer("\n".join(["x", *cells.split()]), 'cases "t.csv"\nE(x)')


def test_a_doubtful_column_does_no_harm_until_it_is_used(answer):
    assert answer('x,y,y,z\n"1,250",1,2,3\n7,1,2,5\n', 'cases "t.csv"\nE(z)') == 4


def test_an_unknown_name_is_refused_beside_a_cell_of_many_digits(tmp_path):
    (tmp_path / "t.csv").write_text("dose,arm\n1e-5000,drug\n2,placebo\n")
    (tmp_path / "t.bayes").write_text('cases "t.csv"\nP(sham)')
    with pytest.raises(bw.BayesworkError, match='"sham" is not defined'):
        bw.load(tmp_path / "t.bayes")
