"""Endless supports, huge sample spaces and faults, against formulas worked by hand."""

import math
from fractions import Fraction

import pytest

from tests.known_answers import assert_as_written, solved


def poisson(rate, k):
    return math.exp(k * math.log(rate) - rate - math.lgamma(k + 1))


def share(event):
    return Fraction(sum(event(u, v) for u in range(1, 91) for v in range(71)), 90 * 71)


SHARED = 1 - Fraction(math.perm(365, 23), 365**23)
STORIES = {
    "two waits": f"""
x ~ geometric(1/6)
y ~ geometric(1/3)
E(x | x > 4)          #= 10
Var(2 * x - y)        #= 126
E(x * y)              #= 18
E(x^2)                #= 66
E(1 / x)              #= ~{math.log(6) / 5}
P(x mod 2 = 0)        #= ~{5 / 11}
P(min(x, y) > 2)      #= 25/81
P(x | x + y = 3)      #= {{1: 4/9, 2: 5/9}}
median(10 - x)        #= 6
credible(x, 50%)      #= choice 1; 2; 3; 4
""",
    "endless variables can be independent": """
x ~ geometric(1/2)
y ~ geometric(2/3)
independent(x, y)         #= true
independent(x, x + y)     #= false
""",
    "a long wait": f"""
x ~ geometric(1e-7)
P(x > 1e7)   #= ~{math.exp(1e7 * math.log1p(-1e-7))}
median(x)    #= {math.ceil(math.log(0.5) / math.log1p(-1e-7))}
E(x)         #= 10000000
""",
    "a thinned count": f"""
n ~ poisson(4)
k ~ binomial(n, 0.6)
Var(n)                    #= 4
P(k = 3)                  #= ~{poisson(2.4, 3)}
E(n | k = 3)              #= ~4.6
P(n = 201 | k = 200)      #= ~{poisson(1.6, 1)}
P(n > 100 | k = 3)        #= ~{sum(poisson(1.6, j) for j in range(98, 140))}
P(n >= 0)                 #= 1
P(n = -1)                 #= 0
mode(n)                   #= choice 3; 4
independent(k, n - k)     #= true
""",
    "sums of endless repeats": f"""
calls[20] ~ poisson(2)
tries[5] ~ geometric(1/2)
P(sum(calls) = 40)     #= ~{poisson(40, 40)}
P(max(calls) > 5)      #= ~{1 - sum(poisson(2, k) for k in range(6)) ** 20}
P(sum(tries) = 9)      #= {Fraction(math.comb(8, 4), 2**9)}
Var(sum(tries))        #= 10
""",
    "a random number of dice": f"""
n ~ poisson(3)
die[] ~ choice(1..6)
E(sum(die[1..n]))           #= ~10.5
P(sum(die[1..n]) = 1)       #= ~{poisson(3, 1) / 6}
""",
    "a random item": """
a ~ choice(1..3)
prize = [10, 20, 60]
x[i in 1..3] ~ choice(0, prize[i])
E(prize[a])     #= 30
E(x[a])         #= 15
""",
    "birthdays": f"""
day[100] ~ choice(1..365)
P(distinct(day) = 100)    #= {Fraction(math.perm(365, 100), 365**100)}
""",
    "cards by number": """
card[5] ~ choice(0..51) without replacement
rank[i in 1..5] = card[i] mod 13
suit[i in 1..5] = floor(card[i] / 13)
P(distinct(suit) = 1)                                          #= 33/16660
P(distinct(rank) = 4)                                          #= 352/833
P(rank[1] = rank[2] = rank[3] = rank[4])                       #= 1/20825
P(suit[1] = 0, suit[2] = 1, suit[3] = 2, suit[4] = 3)          #= 2197/499800
E(max(card))                                                   #= 259/6
""",
    "a walk": f"""
step[60] ~ choice(-1, 1)
place[i in 1..60] = sum(step[1..i])
P(not any(place = 0))     #= {Fraction(math.comb(60, 30), 2**60)}
""",
    "more values than can be listed": """
x ~ choice(1..10^12)
P(x > 5)      #= 199999999999/200000000000
E(x)          #= 1000000000001/2
median(x)     #= 500000000000
""",
    "a fault that the evidence rules out": """
a ~ choice(0..2)
b ~ choice(0..2)
r = a / b
E(r | b > 0)                 #= 3/4
P(a = 2 | r > 1, b > 0)      #= 1
P(a > E(a))                  #= 1/3
P(sqrt(a) * sqrt(a) = a)     #= 1
""",
    "irrelevant evidence keeps an answer exact": """
n ~ poisson(2)
die ~ choice(1..6)
P(die = 6 | n = 1)     #= 1/6
""",
    "one draw read twice in a sum": """
x[3] ~ choice(1..6)
g[3] ~ geometric(1/6)
Var(sum(x + x))                          #= 35
Var(sum(x - x))                          #= 0
E(sum(g^2))                              #= 198
P(sum(-g[1..2]) < -5 | g[1] = 1)         #= ~0.482253086419753
""",
    "a law that copies an endless variable": f"""
x ~ geometric(1/6)
a ~ bernoulli(1/2)
y ~ if a then x else choice(1..40)
z[2] ~ if a then x else choice(1..2)
E(x * y)          #= ~94.5
Var(sum(z))       #= ~80.5
P(a | y = 30)     #= ~{5**29 / (5**29 + 6**30 / 40)}
""",
    "values that are infinite or huge": """
a ~ bernoulli(1/3)
wait = if a then 3 else inf
x ~ choice(1, 10^100)
g ~ geometric(1/2)
P(wait < inf)        #= 1/3
P(x > exp(200))      #= 1/2
P(inf - g > 3)       #= ~1
""",
    "the ends of rounded tails": """
x ~ binomial(300, 1 / pi)
quantile(x, 100%)     #= 300
quantile(x, 0%)       #= 0
""",
    "a random number of draws from an open urn": """
n ~ choice(1..3)
x[] ~ urn(a: 2, b: 3) without replacement
P(x[n] = a)                #= 2/5
E(count(x[1..n] = a))      #= 4/5
""",
    "random ranges over anything": """
n ~ choice(1..3)
g ~ geometric(1/2)
dose = [1, 2, 4]
x[3] ~ choice(0, 1)
E(sum(k for k in 1..n))                 #= 10/3
E(sum(k for k in n..3))                 #= 14/3
E(sum(dose[1..n]))                      #= 11/3
E(sum(x[k - 1] for k in 2..n + 1))      #= 1
E(sum(k * x[1] for k in 0..n))          #= 5/3
E(sum(k for k in 1..g))                 #= ~4
""",
    "a random range that overruns a list": "#! name\nn ~ choice(1..3)\nd = [1, 2]\nE(sum(d[1..n]))",
    "rows and columns of one formula": """
m[9] ~ bernoulli(1/2)
row[i in 0..2] = sum(m[3 * i + j + 1] * (i + 1) for j in 0..2)
column[j in 0..2] = sum(m[3 * i + j + 1] * (i + 1) for i in 0..2)
E(row[0] + column[0])     #= 9/2
""",
    "a tally that reads a draw from an urn": """
x[2] ~ choice(1..4) without replacement
sides ~ choice(3, 4)
y[3] ~ choice(1..sides)
P(count(y = x[1]) = 1)     #= 145/384
""",
    "the last digit of a rounded number": "#! limit\nx ~ choice(1, 2)\nP(3^100000 mod 2 = x)",
    "a draw past the end of an open urn": """#! model
n ~ choice(1..6)
x[] ~ urn(a: 2, b: 3) without replacement
P(x[n] = a)
""",
    "one value, reached exactly and by rounding": """
a ~ choice(1, 2)
b ~ choice(2, 4)
mode(sqrt(a) * sqrt(b) / 3)     #= choice 2/3
""",
    "a repeat that the facts index past its end": """#! name
k in {1, 2}
P(k = 1) = 0.5
r[i in 1..2] = k * i
E(r[k + 1])
""",
    "an urn filled by a draw from another": """
a[3] ~ choice(0..3) without replacement
b[3] ~ urn(0: 2, 1: 1, 3: 1 + a[1] mod 2) without replacement
P(b[1] = 3, b[2] = 3)     #= 1/20
""",
    "all of endless values": "#! model\nx ~ poisson(0.001)\ncredible(x, 100%)",
    "the greatest of endless values": "#! model\nx ~ poisson(2)\nquantile(x, 100%)",
    "a fault in one tally that another rules out": """
x[30] ~ choice(0..2)
E(sum(1/x) | all(x > 0))                    #= 45/2
E(sum(1/x) | x[1] = 1, min(x) > 0)          #= 91/4
P(max(1/x) = 1 | count(x = 0) = 0)          #= 1073741823/1073741824
""",
    "a fault in a tally that is read": "#! model\nx[3] ~ choice(0..2)\nE(sum(1/x) | any(x > 0))",
    "independent numbers compared": f"""
a[600] ~ choice(0..3)
x ~ binomial(2000, 1/2)
y ~ binomial(2000, 1/2)
u ~ choice(1..90)
v ~ choice(0..70)
g ~ geometric(1/20)
P(sum(a[1..300]) > sum(a[301..600])) - P(sum(a[1..300]) - sum(a[301..600]) <= -1)     #= 0
P(x = y)                        #= ~{math.comb(4000, 2000) / 4**2000}
P(u - 2 * v in -7..12)          #= {share(lambda u, v: -7 <= u - 2 * v <= 12)}
P(v / 3 + u > 50.5)             #= {share(lambda u, v: Fraction(v, 3) + u > 50.5)}
P(u >= 99 / v | v > 0)          #= {share(lambda u, v: u * v >= 99) * Fraction(71, 70)}
P(v < 9 | u != v)               #= {share(lambda u, v: u != v < 9) / share(lambda u, v: u != v)}
P(g > u)                        #= {sum(Fraction(19, 20) ** u for u in range(1, 91)) / 90}
""",
    "birthdays that are named": f"""
b[23] ~ choice(1..365)
P(b[2] = b[1] | distinct(b) < 23)                   #= {Fraction(1, 365) / SHARED}
P(any(b[2..23] = b[1]) | distinct(b) < 23)          #= {(1 - Fraction(364, 365) ** 22) / SHARED}
P(b[1] = b[2] or b[3] = b[4] | distinct(b) = 22)    #= 2/253
P(b[2] = b[3] | b[1] = 1, b[2] != b[1])             #= 1/365
P(b[1] = b[2] and b[2] > 300)                       #= 65/133225
""",
    "counts in many cells": f"""
b[12] ~ choice(1..12)
card[7] ~ choice(0..51) without replacement
P(max(count(b = k) for k in 1..12) = 1)                 #= {Fraction(math.factorial(12), 12**12)}
P(all(count(b = k) = 0 for k in 1..6) | b[1] = 9)       #= 1/2048
P(any(count(card mod 13 = r) = 4 for r in 0..12))       #= 1/595
""",
    "a run in sliding windows": """
t[20] ~ choice(H, T)
P(not any(all(t[i..i + 1] = H) for i in 1..19))     #= 17711/1048576
""",
    "a mean of parts that depend on one another": """
hat[52] ~ choice(1..52) without replacement
E(count(hat[i] = i for i in 1..52))     #= 1
""",
    "a sum of unlike waits": f"""
wait[i in 1..8] ~ geometric((9 - i) / 8)
P(sum(wait) <= 20)   #= ~{sum((-1) ** k * math.comb(8, k) * (1 - k / 8) ** 20 for k in range(9))}
""",
    "a range": f"""
x[20] ~ choice(1..100)
P(max(x) - min(x) = 99)     #= {1 - 2 * Fraction(99, 100) ** 20 + Fraction(98, 100) ** 20}
""",
    "a fault that is read": "#! model\na ~ choice(0..2)\nE(1 / a)",
    "a fault in the evidence": "#! model\na ~ choice(0..2)\nP(a = 1 | 1 / a > 0)",
    "a fault far out in a tail": "#! model\nn ~ poisson(4)\nw ~ bernoulli(n / 100)\nP(n = 1)",
    "an infinite mean": "#! model\nx ~ geometric(1/2)\nE(2^x)",
    "an open urn that runs out": """#! model
n ~ choice(2..5)
x[] ~ choice(1..n) without replacement
P(n | x[1] = 1, x[2] = 2, x[3] = 3)
""",
    "a report that skips a number": "#! model\nx ~ choice(1..3)\nobserve x likelihood {1: 2, 2: 1}",
    "a vast index": "#! name\nx[2] ~ choice(1, 2)\nE(x[x[1] * 10^5000])",
    "a vast index into a list": "#! name\nd = [1, 2]\nk ~ choice(1, 2)\nE(d[k * 10^5000])",
    "too many values": "#! limit\nx ~ choice(1..10^12)\nP(x)",
    "a level above 1": "#! model\nx ~ choice(1..6)\nquantile(x, 95)",
}


@pytest.mark.parametrize("name", STORIES)
def test_story(name):
    assert_as_written(STORIES[name], solved("-", text=STORIES[name]))


def test_impossible_evidence_names_only_what_conflicts():
    text = """
die[4] ~ choice(1..6)
observe die[1] = 1
observe die[4] = 2
observe die[1] + die[2] > 8
observe die[3] = 3
P(die[2])
"""
    error = solved("-", text=text)["error"]
    assert (error["kind"], error["line"]) == ("impossible", 5)
    assert error["message"].startswith(
        "die[1] + die[2] > 8 cannot happen together with die[1] = 1;"
    )


@pytest.mark.parametrize(
    ("story", "question"),
    [
        ("x ~ geometric(1/2)", "P(x mod 2 = 3)"),
        ("x ~ geometric(1/2)", "E(max(x - 300, 0))"),
        ("a ~ bernoulli(1 - exp(-100))", "P(not a)"),
        ("k ~ binomial(3, 1 - exp(-100))", "P(k < 3)"),
        ("x ~ {a: 1 - exp(-100), b: rest}", "P(b)"),
        ("t ~ choice(1, 100)\na ~ bernoulli(1 - exp(-t))", "P(t = 100 | not a)"),
    ],
)
def test_an_answer_not_known_to_be_zero_is_not_called_exact(story, question):
    (answer,) = solved("-", text=f"{story}\n{question}")["answers"]
    assert answer["exact"] is None
    assert "not known to be exactly 0" in answer["notes"][0]


def test_chances_next_to_1_cost_a_logistic_grid_no_digits():
    text = """
b ~ choice(0..200 step 10)
y[i in 1..4] ~ bernoulli(1 / (1 + exp(-b * (i - 2.2))))
observe y = [false, true, false, true]
E(b)
"""
    signed = (1.2, -0.2, -0.8, 1.8)
    weights = {b: math.prod(1 / (1 + math.exp(-b * x)) for x in signed) for b in range(0, 201, 10)}
    mean = sum(b * weight for b, weight in weights.items()) / sum(weights.values())
    (answer,) = solved("-", text=text)["answers"]
    assert float(answer["decimal"]) == pytest.approx(mean, rel=1e-10)
