"""The bundled gene sets, as approved symbols."""

import gzip
import sys
from functools import cache

from kaosgui.files import bundled


def bundled_lines(name: str) -> list[str]:
    content = bundled(f"resources/genes/{name}").read_bytes()
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode().splitlines()


@cache
def kinases() -> tuple[str, ...]:
    """The protein kinases, with the pseudokinases and the atypical families."""
    return tuple(bundled_lines("kinases.txt"))


@cache
def cell_cycle() -> tuple[str, ...]:
    """The genes under GO's regulation of cell cycle."""
    return tuple(bundled_lines("cell_cycle.txt"))


@cache
def go_processes() -> dict[str, tuple[str, ...]]:
    """GO biological processes of 10 to 500 genes, by name. Callers share the dict: never change it."""
    rows = (line.split("\t") for line in bundled_lines("go_processes.gmt.gz"))
    return {name: tuple(map(sys.intern, genes)) for name, _, *genes in rows}
