"""Facts as linear conditions on the atoms: exact answers, tightest bounds, contradictions.

`solver` is the way in. `scope` finds the facts that bear on a question, and `systems` builds the
smallest `system` for them: its unknowns are the weights of `atoms`, less any `leaves`, and what
they can be is a `cone`, worked by the `simplex`. `algebra` and `independence` make facts and
questions linear, helped by `substitution` where they come to an equation in one unknown.
`extremes`, `edges` and `frechet` bound what stays open. `conflicts`, `settling`, `advice` and
`proofs` say why.
"""
