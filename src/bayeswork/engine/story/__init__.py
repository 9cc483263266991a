"""Discrete stories, by variable elimination on sparse tables of whole-number weights.

`engine` takes a `query` through these stages, at each of the `cuts` of its endless variables.

1. `findings` fixes the variables that were seen.
2. `lowering` builds a `graph`, from the `terms` of expressions and of `laws`. A chain's steps
   share `stencils`, and `aggregates` become running `tallies` or go to `plates`.
3. `plan` orders the nodes, and `sweep` runs them through `tables` of `weights`, or `contests`
   between two. A node draws from `chances`: a list, one of the `families`, one of the `cells`, or
   one of the `blocks` that `sums` and `dealing` count.
4. `outcomes` reads the answer, or finds that the cut must go further.

Throughout, `breaks` merge the values that a query cannot tell apart, `lumps` stand for those that
are not listed, and `shapes` spots a short cut. All work pays a `budget`, and `foresight` and
`rehearsal` refuse early what would take too long.
"""
