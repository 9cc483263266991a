"""aGrUM 3.3.1 writes XDSL and UAI with the first parent fastest, where both have the last.

Its files can be recognised, but a version that keeps to the formats would write them alike. So
neither order can be trusted.
"""

from bayeswork.formats.networks.drafts import flaw
from bayeswork.model.network import Network


def check_order(network: Network, sign: str) -> None:
    """Refuse a network from aGrUM, known by `sign`, unless both orders give the same tables."""
    for node in network.nodes:
        *sizes, width = node.table.shape
        backwards = node.table.reshape(*sizes[::-1], width)
        if (backwards.transpose(*reversed(range(len(sizes))), -1) != node.table).any():
            cause = (
                f'aGrUM saved this file, and may have put the table of "{node.name}" out of order'
            )
            mend = (
                f"save the network as BIF, XMLBIF or NET or, if its order is right, remove {sign}"
            )
            raise flaw(cause, mend)
