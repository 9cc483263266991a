"""Reading and writing the five formats."""

import gzip
import random
from fractions import Fraction

import pytest

import bayeswork as bw
from bayeswork.formats.networks import uai
from bayeswork.formats.networks.names import FORMATS
from bayeswork.formats.networks.reading import format_named, read_network
from bayeswork.model.errors import BayesworkError
from bayeswork.model.network import exact_row
from tests.networks import samples

BIF_HEAD = """network n {}
variable a { type discrete [2] { x, y }; }
variable b { type discrete [3] { p, q, r }; }
variable c { type discrete [2] { 1, 0 }; }
probability (a) { table 0.3, 0.7; }
probability (b) { table 0.2, 0.3, 0.5; }
"""
ROWS = "(x,p) .1,.9; (y,p) .4,.6; (x,q) .2,.8; (y,q) .5,.5; (x,r) .3,.7; (y,r) .6,.4;"
FLAT = ".1 .9 .2 .8 .3 .7 .4 .6 .5 .5 .6 .4"


def bif(rows=ROWS, family="c | a, b"):
    return f"{BIF_HEAD}probability ({family}) {{\n{rows}\n}}\n"


XMLBIF = f"""<?xml version="1.0"?>
<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*>]>
<BIF VERSION="0.3" xmlns="urn:example"><NETWORK>
<VARIABLE><NAME>c</NAME><OUTCOME>1</OUTCOME><OUTCOME>0</OUTCOME></VARIABLE>
<VARIABLE TYPE="nature"><NAME> a </NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>
<VARIABLE><NAME>b</NAME><OUTCOME>p</OUTCOME><OUTCOME>q</OUTCOME><OUTCOME>r</OUTCOME></VARIABLE>
<DEFINITION><FOR>c</FOR><GIVEN>a</GIVEN><GIVEN>b</GIVEN><TABLE>{FLAT}</TABLE></DEFINITION>
<DEFINITION><FOR>a</FOR><TABLE>.3 .7</TABLE></DEFINITION>
<DEFINITION><FOR>b</FOR><TABLE>.2 .3 .5</TABLE></DEFINITION>
</NETWORK></BIF>"""
NET = """% saved by hand
net { note = "100% sure; {really} \\" so"; }
discrete node a { label = ""; states = ("x" "y"); }
node b { states = ("p" "q" "r"); position = (1 2); }
node c { states = (1 0); }
potential (c | a b) { data = (((10 90) % a=y, wrongly
  (2 8) (3 7)) ((4 6) (5 5) (6 4))); }
potential (a |) { data = (0.3 0.7); }
potential (b) { data = (2 3 5); }
"""
XDSL = f"""<smile id="n"><nodes>
<cpt id="a"><state id="x"/><state id="y"/><probabilities>.3 .7</probabilities></cpt>
<cpt id="b"><state id="p"/><state id="q"/><state id="r"/>
<probabilities>.2 .3 .5</probabilities></cpt>
<cpt id="c"><state id="1"/><state id="0"/><parents>a b</parents>
<probabilities>{FLAT}</probabilities></cpt>
</nodes></smile>"""
UAI = f"BAYES # a comment\n3\n3 2 2\n3\n3 2 0 1\n1 2\n1 0\n12 {FLAT}\n2 .3 .7\n3 .2 .3 .5\n"
SAME_NETWORK = {
    "rows": bif(),
    "table": bif("table .1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4;", family='"c" "a" "b"'),
    "mixed": bif(
        "property no semicolon\n(x, p) .1 .9; /* (x, q) 1 0; } */ (x | q) .2 .8;\n"
        'default .3 .7; // "\n (y p) .4 .6; property "a;b" = (1, 2); (y,q) .5,.5; (y,r) .6,.4'
    ),
    "xmlbif": XMLBIF,
    "net": NET,
    "class": f"class whole {{ inputs = (); {NET} }}",
    "xdsl": XDSL,
    "uai": UAI,
}


@pytest.fixture
def read(tmp_path):
    def reader(content, name="network.xml"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_network(path)

    return reader


@pytest.mark.parametrize("text", SAME_NETWORK.values(), ids=SAME_NETWORK)
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda t: t.encode("utf-16"),
        lambda t: gzip.compress(t.encode()),
    ],
    ids=["plain", "windows", "powershell", "gzipped"],
)
def test_every_format_gives_the_same_lopsided_table(read, text, saved):
    *roots, child = read(saved(text)).nodes
    assert child.table.shape == (2, 3, 2)
    assert child.table[..., 0].ravel() == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    assert {root.name for root in roots} == set(child.parents)


def test_latin1_is_harmless_in_a_comment_and_refused_in_a_name(read):
    assert len(read(f"// Tromsø\n{bif()}".encode("latin-1")).nodes) == 3
    with pytest.raises(BayesworkError, match="UTF-8"):
        read(bif().replace("1, 0", "é, 0").encode("latin-1"))


def test_states_with_spaces_may_be_unquoted_between_commas(read):
    network = read(bif().replace("x", "very low").replace("1, 0", "a b, c"))
    assert [node.states[0] for node in network.nodes] == ["very low", "p", "a b"]


@pytest.mark.parametrize("text", SAME_NETWORK.values(), ids=SAME_NETWORK)
def test_a_network_is_known_by_its_content_under_any_name(tmp_path, text):
    (tmp_path / "model.txt").write_text(text)
    assert len(bw.load(tmp_path / "model.txt").variables) == 3


def test_rounded_rows_are_normalised_and_keep_their_digits(read):
    _, node, _ = read(bif().replace("0.2, 0.3, 0.5", "0.33, 0.33, 0.33")).nodes
    assert node.table == pytest.approx([1 / 3] * 3, abs=1e-16)
    assert node.rows[0].split() == ["0.33"] * 3


def test_noisy_max_and_deterministic_nodes(read):
    nodes = """<noisymax id="n"><state id="high"/><state id="low"/><state id="none"/>
    <parents>a b</parents><strengths>1 0 1 2 0</strengths>
    <parameters>.5 .3 .2 0 0 1 .6 .3 .1 .1 .4 .5 0 0 1 0 .1 .9</parameters></noisymax>
    <deterministic id="d"><state id="u"/><state id="v"/><parents>a b</parents>
    <resultingstates>u v v u u u</resultingstates></deterministic></nodes>"""
    *_, noisy, fixed = read(XDSL.replace("</nodes>", nodes)).nodes
    assert noisy.table[0, 0] == pytest.approx([0, 0.1, 0.9])
    # With a = y and b = r: none is .2 * .5 * .9, and high is 1 - .5 * .9.
    assert exact_row(noisy.rows[5]) == [Fraction(n, 100) for n in (55, 36, 9)]
    assert fixed.table[..., 0].tolist() == [[1, 0, 0], [1, 1, 1]]


REFUSED = [
    (bif(ROWS.replace("(y,q) .5,.5;", "")), "no row for a = y, b = q"),
    (bif(ROWS.replace("(y,q)", "(x,q)")), "row for a = x, b = q twice"),
    (bif(ROWS.replace("(y,q)", "(y,s)")), '"s", not a state of "b"'),
    (bif(ROWS.replace("(y,q)", "(y)")), "2 parents"),
    (bif(ROWS.replace(".5,.5", ".5,.4")), '"c", the row for a = y, b = q sums to 0.9'),
    (bif(ROWS.replace(".5,.5", "0,0")), "all zeros"),
    (bif(ROWS.replace(".5,.5", "1.5,-.5")), "negative"),
    (bif(ROWS.replace(".5,.5", "nan,.5")), "not a number"),
    (bif(ROWS.replace(".5,.5", "1,1e-400")), "beyond the range"),
    (bif(ROWS.replace(".5,.5", "")), "0 numbers for 2 states"),
    (bif(ROWS.replace(".5,.5", ".5").replace(".3,.7", ".5,.3,.7")), "numbers for 2 states"),
    (bif("table .5 .5;"), "2 numbers and needs 12"),
    (bif(family="c | a, bb"), 'did you mean "b"'),
    (bif("default .5 .5;", "c | a, a"), 'parent "a" twice'),
    (bif().replace("(a) { table", "(a | c) { default"), "cycle, a → c → a"),
    (bif().replace("[3]", "[2]"), "declares 2 states and lists 3"),
    (bif().replace("p, q, r", "p, p, r"), 'state "p" twice'),
    (bif() + "probability (a) { table 1 0; }", "two tables"),
    (bif()[:-3], "never closed"),
    (bif() + "junk", "not a block"),
    (BIF_HEAD, '"c" has no table'),
    (XMLBIF.replace("nature", "decision"), "decision"),
    (XMLBIF[:-9], "XML cannot be read"),
    (NET.replace("discrete", "continuous"), "continuous"),
    (NET.replace("data = (2 3 5)", "model_data = (1)"), "no data"),
    (NET.replace("(a |)", "(a b)"), "not a block"),
    (NET[:-3], "never closed"),
    (XDSL.replace("</smile>", "<dynamic/></smile>"), "dynamic"),
    (XDSL.replace("</nodes>", '<noisyadder id="z"/></nodes>'), "noisyadder"),
    (UAI.replace("BAYES", "MARKOV"), "not a Bayesian"),
    (UAI[:-4], "ends too soon"),
    ("BAYES 1 99999999999 1 1 0", "ends too soon"),
    (UAI + "7", "follows the last table"),
    ("", "empty"),
    (gzip.compress(bif().encode(), mtime=0)[:-20], "cannot be read"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_flaw_is_refused_by_name(read, content, cause):
    with pytest.raises(BayesworkError, match=cause):
        read(content)


def test_a_flaw_is_placed_in_the_file_as_written(read):
    with pytest.raises(BayesworkError) as refusal:
        read("/* two\nlines */\n" + bif().replace("[3] { p", '[4] { "p"'))
    assert refusal.value.line == 5
    assert '"p"' in refusal.value.place.line_text


def test_a_short_file_cannot_ask_for_a_huge_table(read):
    names = [f"v{at}" for at in range(28)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in names)
    with pytest.raises(BayesworkError, match="too large"):
        read(f"{text} probability ({' '.join(names)}) {{ default 1 0; }}")


@pytest.mark.parametrize("name", FORMATS)
def test_awkward_names_and_long_digits_round_trip(read, name):
    labels = [label for label in samples.AWKWARD if name != "bif" or '"' not in label]
    names = {
        "net": [label for label in labels if label.isidentifier()],
        "xdsl": [label for label in labels if " " not in label],
    }.get(name, labels)
    for seed in range(40):
        network = samples.random_network(random.Random(seed), 6, names, labels, digits=25)
        network = uai.numbered(network) if name == "uai" else network
        again = read(format_named(name).write(network))
        assert samples.described(again) == samples.described(network)


@pytest.mark.parametrize(
    ("name", "variable"),
    [("bif", 'a"b'), ("net", "a b"), ("xdsl", "a b"), ("xmlbif", " a"), ("uai", "a")],
)
def test_a_name_that_a_format_cannot_hold_is_an_error(name, variable):
    with pytest.raises(BayesworkError, match="cannot hold"):
        format_named(name).write(samples.network_of({variable: ("0 1", "", ["1 1"])}))


def test_weights_are_written_as_probabilities_where_they_must_be(read):
    assert "(x, p) 0.1, 0.9;" in format_named("bif").write(read(NET))
    assert "(10 90)" in format_named("net").write(read(NET))


AGRUM_XDSL = XDSL.replace("</smile>", '<extensions><genie app="aGrUM 3.3.1"/></extensions></smile>')
AGRUM_UAI = (
    f"BAYES\n3\n2 3 2 \n3\n1 0   # a\n1 1   # b\n3 0 1 2   # c\n2 .3 .7 3 .2 .3 .5 12 {FLAT}"
)


@pytest.mark.parametrize("text", [AGRUM_XDSL, AGRUM_UAI], ids=["xdsl", "uai"])
def test_a_file_from_agrum_is_refused_just_where_its_order_matters(read, text):
    with pytest.raises(BayesworkError, match=r'aGrUM saved this file.*"[c2]"'):
        read(text)
    assert len(read(text.replace(FLAT, ".1 .9 " + ".2 .8 " * 4 + ".3 .7")).nodes) == 3


@pytest.mark.parametrize(
    "text",
    [
        bif().replace("x", "“very low”").replace(".1,", "1e−1,").replace(" ", "\xa0"),
        NET.replace('"x"', "„very low“"),
        XDSL.replace(" .", " 0,"),
        XMLBIF.replace(" .", " 0,"),
    ],
)
def test_what_editors_and_locales_do_to_a_network_is_undone(read, text):
    a, _, c = sorted(read(text).nodes, key=lambda node: node.name)
    assert a.states[0] in ("x", "very low")
    assert c.table[..., 0].ravel() == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
