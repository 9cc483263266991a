"""The numbers and words of each figure, against values worked out from the problem's statement."""

import math
import re
from fractions import Fraction
from itertools import permutations, product

import pytest

import bayeswork as bw
from bayeswork.explain.diagrams import data
from bayeswork.explain.diagrams.choosing import fitting_diagram
from bayeswork.explain.diagrams.colours import NAMED
from bayeswork.explain.diagrams.reader import Reader
from bayeswork.figures.marks import Box
from tests.figures.problems import drawn, model

LIKELIHOOD = "{a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8}"


def paths(figure):
    return list(data.paths(figure.diagram.body.branches))


def captions(shares):
    return [share.caption for share in shares]


@pytest.mark.parametrize(
    ("problem", "figure", "folded"),
    [
        ("jars", "tree(jar, gummy)", False),
        ("jars", "tree(gummy[2], gummy[1], jar)", False),
        ("forty", "tree(a, b, c)", False),
        ("marked up", "tree(größe, café)", False),
        ("dice", "tree(P(total > 15))", True),
        ("dice", "tree(flip)", True),
        ("waiting", "tree(coin, tries)", True),
    ],
)
def test_leaves_are_products_that_sum_to_one(problem, figure, folded):
    tree = drawn(problem, figure)
    assert sum(path[-1].joint.value for path in paths(tree)) == 1
    for path in paths(tree):
        assert math.prod(fork.chance.value for fork in path) == path[-1].joint.value > 0
    assert len(paths(tree)) <= 40
    assert any("Folded" in note for note in tree.diagram.notes) == folded


def test_leaves_agree_with_dealing_out_the_jars():
    jars = {"Jar1": "r" * 30 + "g" * 10 + "b" * 10, "Jar2": "r" * 20 + "g" * 40, "Jar3": "y" * 35}
    for second, first, jar in paths(drawn("jars", "tree(gummy[2], gummy[1], jar)")):
        deals = list(permutations(jars[jar.label.text], 2))
        matching = deals.count((first.label.text[0], second.label.text[0]))
        assert jar.joint.value == Fraction(matching, 3 * len(deals))


def test_branches_keep_the_counts_of_the_urn_or_the_population():
    first = paths(drawn("jars", "tree(jar, gummy)"))[0]
    assert [fork.chance.text for fork in first] == ["1/3", "30/50", "29/49"]
    first = paths(drawn("club", "tree(attended, member)"))[0]
    assert [fork.chance.text for fork in first] == ["48/240", "36/48"]


def test_a_question_picks_out_its_event_apart_from_its_evidence():
    tree = drawn("jars", "tree(P(Jar1 | gummy[2] = red))")
    for jar, _, second in paths(tree):
        seen = "asked" if jar.label.text == "Jar1" else "given"
        assert second.role == (seen if second.label.text == "red" else "plain")
    assert tree.diagram.conclusion.endswith("= 1/5 ÷ 14/45 = 9/14 ≈ 0.643")


def test_folding_keeps_every_path_of_a_small_event():
    asked = [
        path for path in paths(drawn("dice", "tree(P(total > 15))")) if path[-1].role == "asked"
    ]
    rolls = [roll for roll in product(range(1, 7), repeat=3) if sum(roll) > 15]
    assert [tuple(int(fork.label.text) for fork in path) for path in asked] == rolls


def test_evidence_beyond_the_stages_conditions_the_figure():
    tree = drawn("jars", "tree(jar | gummy[1] = red)")
    assert [path[0].joint.value for path in paths(tree)] == [Fraction(9, 14), Fraction(5, 14)]
    assert tree.diagram.title.endswith("given gummy[1] = red")


def test_stages_of_facts_run_from_the_condition():
    facts = bw.parse("P(positive | ill) = 0.9\nP(positive | not ill) = 0.1\nP(ill) = 0.2")
    assert facts.ask("P(ill | positive)").tree().diagram.body.stages == ("ill", "positive")


def test_a_table_counts_and_totals():
    table = drawn("club", "table(member, attended)").diagram.body
    assert [[cell.amount.text for cell in row] for row in table.cells] == [
        ["36", "24"],
        ["12", "168"],
    ]
    assert [share.amount.value for share in (*table.rows, *table.columns)] == [60, 180, 48, 192]


def test_open_regions_get_a_question_mark_and_known_ones_their_number():
    pets = bw.parse("n(dog) = 18\nn(cat) = 14\nn(dog and cat) = 5")
    regions = pets.draw("venn(dog, cat)").diagram.body.regions
    assert captions(share for _, share in regions) == [
        "both: 5",
        "dog only: 13",
        "cat only: 9",
        "neither: ?",
    ]
    assert drawn("bounds", "venn(P(coffee and tea))").diagram.conclusion.endswith("20% and 50%")


def test_an_open_bar_gives_the_range_that_the_facts_allow():
    figure = bw.parse("P(a) <= 0.1\nP(b) <= 0.1").ask("P(a or b)").bars()
    assert "0 to 0.2" in figure.to_text()
    assert "?" not in figure.diagram.description
    figure = bw.parse("P(a) <= 0.2").draw("bars(a)")
    assert captions(figure.diagram.body.panels[0].shares) == ["a: 0 to 0.2", "not a: 0.8 to 1"]
    widths = [mark.width for mark in figure.scene.marks if isinstance(mark, Box)]
    assert widths == pytest.approx([40, 200, 160])


def test_a_variable_in_a_venn_diagram_stands_for_its_likeliest_values():
    venn = model("jars").ask("P(jar | gummy[1] = red)").venn().diagram.body
    assert captions(venn.events) == ["jar = Jar1: 1/3", "jar = Jar2: 1/3", "gummy[1] = red: 14/45"]


def test_a_credible_set_is_marked():
    (panel,) = drawn("rate", "bars(credible(rate, 90%))").diagram.body.panels
    assert [s.label.text for s in panel.shares if s.role == "asked"] == ["0.6", "0.7", "0.8", "0.9"]


def test_likelihoods_too_small_for_a_float_still_have_bars():
    coins = bw.parse("p ~ choice(0.5, 0.51)\nheads ~ binomial(3000, p)\nobserve heads = 3000")
    likelihood = coins.draw("bars(p)").diagram.body.panels[1]
    heights = [share.amount.share_of(data.tallest(likelihood)) for share in likelihood.shares]
    assert heights == pytest.approx([(50 / 51) ** 3000, 1], rel=1e-6, abs=0)


def test_updates_become_lines_when_there_are_many():
    assert isinstance(drawn("coins", "bars(updates(coin))").diagram.body, data.GroupedBars)
    curves = drawn("spins", "bars(updates(coin))").diagram.body.curves
    weights = [p**11 * (1 - p) ** 3 for p in (0.5, 0.75, 0.55)]
    assert [c.points[-1][1] for c in curves] == pytest.approx([w / sum(weights) for w in weights])


def test_folded_updates_keep_the_hypotheses_that_end_most_probable():
    letters = bw.parse("x ~ choice(a, b, c, d, e, f, g, h)\nobserve x likelihood " + LIKELIHOOD)
    *_, last = letters.draw("bars(updates(x))").diagram.body.panels
    assert [share.label.text for share in last.shares] == list("cdefgh")


def test_icons_are_explained_in_a_sentence():
    sentence = drawn("screening", "icons(disease, positive)").diagram.conclusion
    assert re.findall(r"\d[\d,]*", sentence) == ["1,000", "98", "9"]


def test_a_large_network_folds_around_its_question():
    diagram = drawn("ladder", "network(P(x5 | x20))").diagram
    roles = {panel.title: role for panel, role in diagram.body.nodes}
    assert (roles["x5"], roles["x20"]) == ("asked", "given")
    assert f"{len(roles)} of the 60 variables" in diagram.notes[0]
    assert diagram.body.detours


def test_the_simulated_frequency_ends_near_the_answer():
    exact, run = drawn("jars", "convergence(P(Jar1 | gummy[1] = red))").diagram.body.curves
    assert exact.points[-1][1] == 9 / 14
    assert run.points[-1][1] == pytest.approx(9 / 14, abs=0.03)


def test_a_label_has_one_colour_in_every_figure():
    colours = {fork.label for path in paths(drawn("jars", "tree(jar, gummy)")) for fork in path}
    flows = drawn("jars", "sankey(jar, gummy[2])").diagram.body.table
    assert colours == {share.label for share in (*flows.rows, *flows.columns)}
    assert data.Label("red", NAMED["red"]) in colours
    assert len({label.colour for label in colours}) == 7


@pytest.mark.parametrize("figure", ["tree", "sankey", "venn", "table", "bars"])
def test_a_blank_figure_gives_no_number_away(figure):
    blank = drawn("club", f"{figure}(P(member | attended))", blank=True)
    words = blank.diagram.description.replace("sum to 1", "")
    assert "___" in words
    assert not re.search(r"\d", words)


@pytest.mark.parametrize(
    ("problem", "question", "body"),
    [
        ("screening", "P(disease | positive)", data.Icons),
        ("screening", "P(positive)", data.Tree),
        ("club", "P(member | attended)", data.Venn),
        ("boxes", "P(B4 | white)", data.Sankey),
        ("boxes", "P(box | white)", data.Bars),
        ("dice", "P(die[1] + die[2] = 7)", data.TwoWay),
        ("dice", "P(count(flip) > 12)", data.Bars),
        ("coins", "P(fair)", data.Bars),
    ],
)
def test_each_question_gets_a_fitting_figure(problem, question, body):
    answer = model(problem).ask(question)
    diagram = fitting_diagram(Reader(answer._solver), answer._solution.question.ask)
    assert isinstance(diagram.body, body)


@pytest.mark.parametrize(
    ("problem", "figure", "complaint"),
    [
        ("club", "venn(member)", "2 or 3 events"),
        ("boxes", "sankey(box)", "two subjects"),
        ("club", "network()", "arrows"),
        ("boxes", "convergence(box)", "probability of an event"),
        ("jars", "tree(jar, gummy | Jar3, gummy[1] = red)", "probability 0|impossible|cannot"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(problem, figure, complaint):
    with pytest.raises(bw.BayesworkError, match=complaint):
        model(problem).draw(figure)


@pytest.mark.parametrize(
    ("text", "conclusion"),
    [
        ("x ~ uniform(0, 4)\nE(x | x > 2)", "E(x | x > 2) = 3"),
        ("x ~ choice(1..4)\nobserve x > 1\nE(x)", "E(x | x > 1) = 3"),
    ],
)
def test_a_conclusion_keeps_its_condition(text, conclusion):
    solver = bw.parse(text)._solver
    (question,) = solver.problem.questions
    assert fitting_diagram(Reader(solver), question.ask).conclusion == conclusion
