"""The named distributions. Each is one `Declaration`, which every other package reads."""

from bayeswork.model.families.counts import COUNTS
from bayeswork.model.families.densities import DENSITIES

FAMILIES = {family.name: family for family in (*COUNTS, *DENSITIES)}
