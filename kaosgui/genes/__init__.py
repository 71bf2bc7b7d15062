"""Bundled human gene symbols, aliases, ids and gene sets. Each table is read when first needed."""

from kaosgui.genes.catalogue import GeneInfo, cytobands, info, known_share, symbols_for
from kaosgui.genes.index import GeneIndex, GeneMatch
from kaosgui.genes.sets import cell_cycle, go_processes, kinases

__all__ = [
    "GeneIndex",
    "GeneInfo",
    "GeneMatch",
    "cell_cycle",
    "cytobands",
    "go_processes",
    "info",
    "kinases",
    "known_share",
    "symbols_for",
]
