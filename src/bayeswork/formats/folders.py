"""Where the tables and networks that a problem names are found."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bayeswork.formats.texts import refuse_large, unreadable
from bayeswork.model.errors import BayesworkError, nearest

if TYPE_CHECKING:
    from bayeswork.model.checking.cells import Table
    from bayeswork.model.network import Network


class Folder:
    """The files beside a problem, each read once.

    A `confined` folder gives nothing from outside itself, and with no path there are no files.
    """

    def __init__(self, path: Path | None, confined: bool = False) -> None:
        self.path = path and path.absolute()
        self._confined = confined
        self._tables: dict[tuple[str, ...], Table] = {}
        self._networks: dict[str, Network] = {}

    @classmethod
    def holding(cls, name: str, network: "Network") -> "Folder":
        """The current folder, in which `name` is a network that is in no file."""
        folder = cls(Path())
        folder._networks[name] = network
        return folder

    def table(self, name: str, wanted: Sequence[str] = ()) -> "Table":
        from bayeswork.formats.tables import open_table

        if (key := (name, *wanted)) not in self._tables:
            with open_table(self.found(name), wanted) as table:
                # Equal cells share one string, so that a large table fits in memory.
                self._tables[key] = table._replace(
                    rows=[(at, [*map(sys.intern, cells)]) for at, cells in table.rows]
                )
        return self._tables[key]

    def network(self, name: str) -> "Network":
        if name not in self._networks:
            from bayeswork.formats.networks.reading import read_network

            self._networks[name] = read_network(self.found(name))
        return self._networks[name]

    def place_for(self, name: str) -> Path:
        """Where a file of this name is or would be, if it may be used."""
        if self.path is None:
            mend = "state the numbers in the problem itself"
            raise BayesworkError("file", "files cannot be read here", mend=mend)
        path = self.path / name
        if self._confined and not _holds(self.path, path):
            mend = "move it into the problem's folder"
            raise BayesworkError("file", f"{name} is outside this folder", mend=mend)
        return path

    def found(self, name: str) -> Path:
        """A file that is there, and is not too large to read."""
        try:
            path = self.place_for(name)
            if not path.is_file():
                meant = nearest(path.name, (other.name for other in path.parent.glob("*.*")))
                mend = f'did you mean "{meant}"?' if meant else "put it beside the problem"
                raise BayesworkError("file", f"there is no file {name}", mend=mend)
            refuse_large(name, path.stat().st_size)
        except (OSError, ValueError) as error:
            raise unreadable(name, error) from None
        return path


def _holds(folder: Path, path: Path) -> bool:
    # The name alone is judged first: on Windows, even looking at \\host\share calls that host.
    is_named_inside = Path(os.path.normpath(path)).is_relative_to(os.path.normpath(folder))
    return is_named_inside and _real(path).is_relative_to(_real(folder))


def _real(path: Path) -> Path:
    # Unlike `Path.resolve`, this does not raise on a loop of links.
    return Path(os.path.realpath(path))
