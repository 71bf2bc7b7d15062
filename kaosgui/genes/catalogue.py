"""Which human gene a symbol, an alias or an id stands for."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from kaosgui.genes.sets import bundled_lines, kinases

# What files put where a gene has no symbol. Some of these are also real aliases.
_NO_NAME = frozenset({"", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE", "---", "-", "?"})
_VERSIONED_ENSEMBL = re.compile(r"(ENSG\d+)(?:\.\d+(?:_\d+)?)?(?:_PAR_Y)?")
_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")


class GeneInfo(NamedTuple):
    symbol: str
    name: str
    entrez: str
    ensembl: tuple[str, ...]  # More than one where the gene also lies on alternative haplotypes.
    cytoband: str
    aliases: tuple[str, ...]


def key_of(name: str) -> str:
    """The spelling that names are compared in: upper case, with no Ensembl version. "" for no name."""
    key = name.strip().upper()
    if key.startswith("ENSG") and (versioned := _VERSIONED_ENSEMBL.fullmatch(key)):
        return versioned[1]
    return "" if key in _NO_NAME else key


def keys_of(gene: str) -> list[str]:
    """The key of each gene in "A /// B"."""
    return [key for key in map(key_of, gene.split("///")) if key]


def unbracketed(key: str) -> str:
    """The gene that "TRKA (NTRK1)" or "NTRK1 (4914)" names. Any other key stays as it is."""
    if key.endswith(")") and (parts := _BRACKETED.fullmatch(key)):
        return key_of(parts[1] if parts[2].isdigit() else parts[2])
    return key


class Catalogue:
    """A gene table. Each of its indexes is built when first needed."""

    def __init__(self, file: str) -> None:
        # Lines stay whole: a tuple for every gene would cost the garbage collector more than all look-ups.
        self._lines = {line[: line.index("\t")].upper(): line for line in bundled_lines(file)}

    def _claims(self, column: int) -> Iterable[tuple[str, str]]:
        for symbol, line in self._lines.items():
            for name in line.split("\t")[column].upper().split("|"):
                if name not in _NO_NAME:
                    yield name, symbol

    @cached_property
    def _by_entrez(self) -> dict[str, str]:
        return dict(self._claims(GeneInfo._fields.index("entrez")))

    @cached_property
    def _by_ensembl(self) -> dict[str, str]:
        return dict(self._claims(GeneInfo._fields.index("ensembl")))

    @cached_property
    def _by_alias(self) -> dict[str, tuple[str, ...]]:
        owners: dict[str, tuple[str, ...]] = {}
        for alias, symbol in self._claims(GeneInfo._fields.index("aliases")):
            if symbol not in (known := owners.get(alias, ())):
                owners[alias] = (*known, symbol)
        return owners

    def with_id(self, key: str) -> str:
        """The key of the gene with this Entrez or Ensembl id, or ""."""
        if key.isdigit():
            return self._by_entrez.get(key, "")
        return self._by_ensembl.get(key, "") if key.startswith("ENSG") else ""

    def meanings(self, key: str) -> tuple[str, ...]:
        """The keys of the genes that a name can mean. An approved symbol means its own gene only."""
        if key in self._lines:
            return (key,)
        symbol = self.with_id(key)
        return (symbol,) if symbol else self._by_alias.get(key, ())

    def symbol(self, key: str) -> str:
        return self._lines[key].partition("\t")[0]

    def __getitem__(self, key: str) -> GeneInfo:
        symbol, name, entrez, ensembl, cytoband, aliases = self._lines[key].split("\t")
        return GeneInfo(symbol, name, entrez, _listed(ensembl), cytoband, _listed(aliases))


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()


@cache
def all_genes() -> Catalogue:
    return Catalogue("genes.tsv.gz")


@cache
def _near_kinases() -> Catalogue:
    return Catalogue("near_kinases.tsv.gz")


@cache
def _kinase_keys() -> frozenset[str]:
    return frozenset(map(key_of, kinases()))


def catalogue_for(key: str) -> Catalogue:
    """For a kinase, a small table that answers alike: it holds every gene that shares a name with one."""
    return _near_kinases() if key in _kinase_keys() else all_genes()


def symbols_for(ids: Iterable[str], entrez_probes: bool = False) -> list[str]:
    """The symbol of each Entrez or Ensembl id, or "".

    Brainarray's "7157_at" counts only with `entrez_probes`, since Affymetrix's own probes look the same.
    """
    genes = all_genes()
    symbols = []
    for key in map(key_of, ids):
        if entrez_probes or key.startswith("ENSG"):
            key = key.removesuffix("_AT")
        found = genes.with_id(key)
        symbols.append(genes.symbol(found) if found else "")
    return symbols


def known_share(names: Iterable[str]) -> float:
    """The share of names that are a symbol, an alias, an Ensembl id or "SYMBOL (entrez)".

    Bare numbers do not count: samples are numbered too, and most small numbers are some gene's Entrez id.
    """
    keys = [unbracketed(key_of(name)) for name in names]
    known = sum(not key.isdigit() and bool(all_genes().meanings(key)) for key in keys)
    return known / max(len(keys), 1)


def info(gene: str) -> GeneInfo | None:
    """What is known of a gene, or of the first in "A /// B". None if the name is unknown or ambiguous."""
    for key in map(unbracketed, keys_of(gene)):
        genes = catalogue_for(key)
        if len(meanings := genes.meanings(key)) == 1:
            return genes[meanings[0]]
    return None


def cytobands(genes: Iterable[str]) -> list[str]:
    """Each gene's band, such as "17q12", or ""."""
    return [found.cytoband if found else "" for found in map(info, genes)]
