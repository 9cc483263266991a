"""What is declared once, in `operations` and `precedence`, holds wherever it is used."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import bayeswork as bw
from bayeswork.language.parser import parse
from bayeswork.model.checking.calls import FUNCTIONS
from bayeswork.model.operations import OPERATIONS, operate
from bayeswork.model.precedence import INFIX_FORMS
from bayeswork.model.spelling import write


@pytest.mark.parametrize("name", [name for name, found in OPERATIONS.items() if found.ufunc])
def test_the_array_form_agrees_with_the_exact_one(name):
    ufunc = getattr(np, OPERATIONS[name].ufunc)
    for values in product((Fraction(7, 2), Fraction(3, 4)), repeat=ufunc.nin):
        assert float(ufunc(*map(float, values))) == pytest.approx(float(operate(name, *values)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_works_beside_a_density(name):
    others = (2,) * (len(FUNCTIONS[name]) - 1)
    call = f"{name}({', '.join(['k', *map(str, others)])})"
    model = bw.parse("x ~ uniform(0, 1)\nk = if x < 1/4 then 3 else 5")
    low, high = (float(operate(name, k, *others)) for k in (3, 5))
    assert float(model.ask(f"E({call})")) == pytest.approx((low + 3 * high) / 4)


def shape(node):
    return (
        node.form,
        "" if node.parts or node.form != "name" else node.text,
        *map(shape, node.parts),
    )


def test_the_printer_keeps_the_brackets_that_the_parser_needs():
    for inner, outer in product(INFIX_FORMS.keys() - {"if"}, repeat=2):
        for text in (f"f(a {outer} (b {inner} c))", f"f((a {inner} b) {outer} c)"):
            (tree,) = parse(text)[0].parts
            (again,) = parse(write(tree))[0].parts
            is_one_run = INFIX_FORMS[inner] == INFIX_FORMS[outer] in ("sum", "product")
            if not (is_one_run and text.startswith("f((")):
                assert shape(again) == shape(tree), text
