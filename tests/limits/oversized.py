"""Short inputs that ask for far too much, and a few words of the refusal that each must get."""

import gzip
import random
import sys
from itertools import combinations

from bayeswork.model import limits

DIGITS, VALUES, STEPS = "100,000 digits", "1,000,000 values", "steps of arithmetic"
CHAIN, ROWS = "one after another", "the limit is 1,000,000"
WALK = "s[{n}] ~ choice(-1, 1)\nw[i in 1..{n}] = sum(s[1..i])\nP(max(w) > 99)"
FOLLOWING = "bernoulli(if i = 1 then 0.5 else if x[i-1] then 0.7 else 0.2)"


def capped_solve(*arguments):
    """The command in 1 GB. The limit on processor time is there only to end a hang."""
    shell = 'ulimit -v 1000000 -t 20; OPENBLAS_NUM_THREADS=1 exec "$@"'
    return ["bash", "-c", shell, "-", sys.executable, "-m", "bayeswork", "solve", *arguments]


def lines(*parts):
    return "\n".join(line for part in parts for line in ([part] if isinstance(part, str) else part))


def families(parents):
    """Sixty nodes, each with that many parents, as far as there are any before it."""
    chance = random.Random(1)
    return {f"v{i}": [f"v{p}" for p in chance.sample(range(i), min(i, parents))] for i in range(60)}


def story_of_formulas(parents):
    draws = (
        f"{child} ~ bernoulli(({' + '.join(['1', *above])}) / 99)"
        for child, above in families(parents).items()
    )
    return lines(draws, "P(v0 | v57, v58, v59)")


LAST_TWENTY = f"P(v0 | {', '.join(f'v{i} = a' for i in range(40, 60))})"


def story_of_rows():
    draws = (
        f"{child} ~ given {', '.join(above or ['1'])}:\n"
        + f"  {', '.join('a' * len(above))}: weights(a: 1, b: 2, c: 3, d: 4)\n" * bool(above)
        + "  else: choice(a, b, c, d)"
        for child, above in families(4).items()
    )
    return lines(draws, LAST_TWENTY)


def dense_bif(parents):
    nodes = families(parents)
    return lines(
        (f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in nodes),
        (f"probability ({n} {' '.join(above)}) {{ default .4 .6; }}" for n, above in nodes.items()),
    )


PROBLEMS = {
    "a tower": ("9^9^9", DIGITS),
    "a tower of draws": ("x ~ choice(8, 9)\nE(x^x^x)", DIGITS),
    "an irrational tower": ("exp(exp(100))", DIGITS),
    "a factorial": ("factorial(10^9)", DIGITS),
    "a binomial coefficient": ("C(10^9, 10^8)", DIGITS),
    "squares": (lines("a0 = 99", (f"a{i + 1} = a{i} * a{i}" for i in range(60))), DIGITS),
    "brackets": ("(" * 10_000 + "1" + ")" * 10_000, "nested"),
    "a long file": ("#" * (limits.PROBLEM_BYTES + 1), "20 MB"),
    "a wide choice": ("x ~ choice(1..10^12)\nP(x)", VALUES),
    "its remainders": ("x ~ choice(1..10^12)\nP(x mod 7 = 0)", VALUES),
    "wide weights": ("x ~ weights(1/k for k in 1..10^12)\nP(x = 1)", VALUES),
    "a wide poisson": ("x ~ poisson(10^9)\nP(x)", VALUES),
    "a choice of choices": ("x ~ choice(1..10^4)\ny ~ choice(1..x)\nP(y)", STEPS),
    "a long list": ("d = [1..10^6]", "100,000 numbers"),
    "many lists": (f"x ~ choice({'1..10^5, ' * 50} 0)", "100,000 numbers"),
    "repeats": ("x[10^9] ~ bernoulli(1/2)", "1,000,000 repeats"),
    "their sum": ("x[10^6] ~ choice(1..6)\nP(sum(x) = 3500000)", "too many ways"),
    "their joint table": ("x[30] ~ choice(1..6)\nP(x)", ROWS),
    "a chain": ("x[i in 1..10^6] ~ bernoulli(if i = 1 then 0.5 else x[i-1]/2)\nP(x[10^6])", CHAIN),
    "neighbours": ("x[10^6] ~ bernoulli(1/2)\nP(any(x[i] = x[i+1] for i in 1..999999))", CHAIN),
    "a walk": (WALK.format(n=4_000), STEPS),
    "a table": ("x ~ choice(1..9000)\ny ~ choice(1..9000)\nP(y | each x)", "3,000,000 cells"),
    "a product of three": (
        lines((f"{v} ~ choice(1..1000)" for v in "xyz"), "P(x*y*z = 360)"),
        ROWS,
    ),
    "a race of millions": ("x ~ choice(1..10^6)\ny ~ choice(1..10^6)\nP(x > y)", STEPS),
    "a million logarithms": ("x ~ choice(1..10^6)\nE(log(x))", STEPS),
    "many factorials": ("x ~ choice(1..20000)\nP(factorial(x) mod 7 = 0)", STEPS),
    "a long tail": ("x ~ geometric(1e-12)\nP(x)", "endless tail"),
    "evidence that never holds": ("x ~ geometric(1/6)\nP(x > 6 | x < x)", "endless tail"),
    "a mean over a long tail": ("x ~ geometric(1e-9)\nE(1/x)", "endless tail"),
    "a vast binomial": ("x ~ binomial(10^12, 0.5)\nP(x > 500000001000)", VALUES),
    "many binomials": ("n ~ choice(1..10^5)\nk ~ binomial(n, 0.5)\nP(k > 100)", STEPS),
    "a long walk": (WALK.format(n=100_000), STEPS),
    "a count along a chain": (f"x[i in 1..50000] ~ {FOLLOWING}\nP(count(x))", STEPS),
    "a branching chain": (
        "x[i in 0..200] ~ if i = 0 then 1 else choice(2*x[i-1], 3*x[i-1] + 1, x[i-1]/7)\nE(x[200])",
        STEPS,
    ),
    "a long sum of remainders": ("x ~ choice(1..1000)\nE(sum(x mod k for k in 1..50000))", STEPS),
    "a sum of reciprocals": ("x[40] ~ choice(1..1000)\nP(sum(1/x) > 1)", STEPS),
    "a sum of unlike dice": ("x[i in 1..2000] ~ choice(1..i)\nP(sum(x) > 10^6)", STEPS),
    "a sum of powers": ("x[i in 1..60] ~ choice(0, 2^i)\nP(sum(x) = 6)", ROWS),
    "a sum from an urn": ("x[200] ~ choice(1..1000) without replacement\nP(sum(x) > 10^5)", STEPS),
    "a sum of random length": (
        "x[] ~ choice(1..6)\nn ~ choice(1..5000)\nP(sum(x[1..n]) > 999)",
        STEPS,
    ),
    "the most of a million": ("x[10^6] ~ choice(1..10^6)\nE(max(x))", "too many ways"),
    "uneven birthdays": ("x[200] ~ weights(k for k in 1..365)\nP(distinct(x) = 200)", STEPS),
    "all pairs": (
        "x[700] ~ choice(1..6)\nVar(sum(count(x[j] = x[i] for j in 1..700) for i in 1..700))",
        "500,000 draws",
    ),
    "a random index": ("x[10^5] ~ choice(1..6)\nn ~ choice(1..10^5)\nP(x[n] > x[1])", ROWS),
    "wide updates": (
        f"p ~ choice(0..1 step 2e-6)\nt[] ~ bernoulli(p)\nobserve t = {[1] * 20}\nupdates(p)",
        "3,000,000 cells",
    ),
    "costly rows": ("n ~ choice(1..9000)\nx ~ choice(1..10^5)\nP(x mod n = 0 | each n)", STEPS),
    "costly findings": (
        lines(
            "x ~ choice(1..200000)",
            (f"observe x mod {k} != 1" for k in range(2, 190)),
            "why(x > 9)",
        ),
        STEPS,
    ),
    "costly independence": (
        "x ~ choice(1..100)\ny ~ choice(1..100)\nz ~ choice(1..5000)\nindependent(x, y | each z)",
        STEPS,
    ),
    "an explanation": ("x[30] ~ choice(1..1000)\nobserve distinct(x) = 20\nmode()", ROWS),
    "a long numeral": ("P(A) = 0." + "3" * 50_000 + "\nP(not A)", "4,000 digits"),
    "a vast count": ("n(all) = 10^99999\nn(A) = 5\nP(A)", "20,000 digits"),
    "long numbers in facts": (
        "P(A) = 1/3^40000\nP(B | A) = 1/7^20000\nP(C | B) = 1/2^60000\nP(A | C)",
        STEPS,
    ),
    "a sum of betas": ("share[60] ~ beta(2, 2)\nP(sum(share) > 31)", "has no formula"),
    "a dense story": (story_of_formulas(14), ROWS),
    "a complete story": (story_of_formulas(59), ROWS),
    "a dense story in rows": (story_of_rows(), "multiplications"),
    "tied facts": (
        lines(f"P(A{i} and A{j}) = 1/4" for i, j in combinations(range(60), 2)),
        "8,192 cases",
    ),
    "a long search of facts": (
        lines(
            (f"P(A{i}) = 0.{i + 11}\nP(B | A{i}) = 0.{i + 41}" for i in range(10)),
            f"assume independent({', '.join(f'A{i}' for i in range(10))})\nP(B)",
        ),
        STEPS,
    ),
}

ENTITIES = "".join(f'<!ENTITY a{i + 1} "{f"&a{i};" * 10}">' for i in range(9))
ONE_NODE = "variable v0 {{ type discrete [2] {{ a, b }}; }} probability (v0) {{ table {} .7; }}"
NETWORKS = {
    "dense.bif": (dense_bif(12).encode(), "multiplications"),
    "complete.bif": (dense_bif(59).encode(), "too large"),
    "packed.bif.gz": (gzip.compress(b" " * 10**6) * 2_000, "50 MB"),
    "entities.xmlbif": (
        f'<!DOCTYPE BIF [<!ENTITY a0 "0.5 ">{ENTITIES}]><BIF>&a9;</BIF>'.encode(),
        "entities",
    ),
    "states.uai": (b"BAYES 1 999999999999 1 1 0", "ends too soon"),
    "digits.bif": (ONE_NODE.format("0.3" + "0" * 10**5).encode(), "4,000 digits"),
    "word.bif": (ONE_NODE.format("3" * 10**5 + "x").encode(), "not a number"),
    "gap.bif": (b"network n { property x" + b"\n" * 10**6 + b"z", "not a block"),
}
