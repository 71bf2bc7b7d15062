"""Finding the genes that a user names among a dataset's features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kaosgui.arrays import Ints
from kaosgui.dataset import Features
from kaosgui.genes.catalogue import all_genes, catalogue_for, key_of, keys_of, known_share, unbracketed

_JUDGED = 300  # So many names tell whether a list holds symbols.


@dataclass(frozen=True, eq=False)
class GeneMatch:
    rows: Ints  # Feature positions, ascending and distinct.
    resolved: dict[str, str]  # The dataset's name for each gene that was found under another.
    missing: tuple[str, ...]
    ambiguous: dict[str, tuple[str, ...]]  # The names to choose from. These gave no rows, nor are missing.
    bare_id: str = ""  # One of the dataset's ids, where genes are missing because it has no symbols.


@dataclass(frozen=True)
class _Finding:
    rows: Sequence[int] = ()
    found_as: str = ""
    choices: tuple[str, ...] = ()


class GeneIndex:
    """Looks up features by symbol, alias or id, in any letter case."""

    def __init__(self, features: Features) -> None:
        self._features = features

    @cached_property
    def _by_gene(self) -> dict[str, list[int]]:
        return _rows_by_key(
            (key, row) for row, gene in enumerate(self._features.genes.tolist()) for key in keys_of(gene)
        )

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        """Only ids that say more than the gene does, and the numbered names of repeated ids."""
        features = self._features
        labels = zip(features.ids.tolist(), features.names.tolist(), features.genes.tolist(), strict=True)
        return _rows_by_key(
            (key_of(label), row)
            for row, (feature_id, name, gene) in enumerate(labels)
            if name != gene
            for label in {feature_id, name}
        )

    def match(self, names: Iterable[str], exact_symbols: bool = False) -> GeneMatch:
        """The features of these genes. With `exact_symbols`, aliases are not followed."""
        rows: set[int] = set()
        resolved, missing, ambiguous = {}, [], {}
        for name in dict.fromkeys(name.strip() for name in names):
            findings = [self._find(key, exact_symbols) for key in keys_of(name)]
            found = [row for finding in findings for row in finding.rows]
            rows.update(found)
            if renamed := [finding.found_as for finding in findings if finding.found_as]:
                resolved[name] = " /// ".join(renamed)
            if findings and not found:
                if choices := tuple(choice for finding in findings for choice in finding.choices):
                    ambiguous[name] = choices
                else:
                    missing.append(name)
        genes = self._features.genes
        lacks_symbols = not rows and missing and known_share(missing[:_JUDGED]) and self._lacks_symbols
        bare_id = genes[len(genes) // 2] if lacks_symbols else ""
        return GeneMatch(np.array(sorted(rows), dtype=np.intp), resolved, tuple(missing), ambiguous, bare_id)

    @cached_property
    def _lacks_symbols(self) -> bool:
        genes = self._features.genes
        return known_share(gene.partition("//")[0] for gene in genes[:: len(genes) // _JUDGED + 1]) < 0.02

    def _find(self, key: str, exact_symbols: bool) -> _Finding:
        for spelling in (key, unbracketed(key)):
            if rows := self._by_gene.get(spelling) or self._by_id.get(spelling):
                return _Finding(rows)
        key = unbracketed(key)
        if exact_symbols:
            return self._as_gene(all_genes().with_id(key) if key.isdigit() or key.startswith("ENSG") else "")
        meanings = catalogue_for(key).meanings(key)
        findings = [self._under_any_name(symbol) for symbol in meanings]
        if len(findings) == 1:
            return findings[0]
        if any(finding.rows for finding in findings):
            return _Finding(choices=tuple(map(all_genes().symbol, meanings)))
        return _Finding()

    def _as_gene(self, key: str) -> _Finding:
        rows = self._by_gene.get(key)
        return _Finding(rows, self._as_written(key)) if rows else _Finding()

    def _under_any_name(self, symbol: str) -> _Finding:
        """An approved symbol's features: under itself, its Ensembl id, or an alias that is its alone."""
        if symbol in self._by_gene:
            return self._as_gene(symbol)
        genes = catalogue_for(symbol)
        gene = genes[symbol]
        for ensembl_id in gene.ensembl:
            if rows := self._by_gene.get(ensembl_id) or self._by_id.get(ensembl_id):
                return _Finding(rows, self._features.genes[rows[0]])
        present = [
            key
            for key in dict.fromkeys(map(key_of, gene.aliases))
            # A feature that is only numbered is not the gene whose alias happens to be that number.
            if key in self._by_gene and not key.isdigit() and symbol in genes.meanings(key)
        ]
        if own := [key for key in present if len(genes.meanings(key)) == 1]:
            rows = [row for key in own for row in self._by_gene[key]]
            return _Finding(rows, ", ".join(map(self._as_written, own)))
        return _Finding(choices=tuple(map(self._as_written, present)))

    def _as_written(self, key: str) -> str:
        gene = self._features.genes[self._by_gene[key][0]]
        return next(part.strip() for part in gene.split("///") if key_of(part) == key)

    def completions(self) -> list[str]:
        """The dataset's genes, then their other names as "TRKA (NTRK1)". `match` takes each of them."""
        genes = all_genes()
        own, others = [], []
        for key in sorted(self._by_gene):
            written = self._as_written(key)
            own.append(written)
            if not key.isdigit() and len(meanings := genes.meanings(key)) == 1:
                gene = genes[meanings[0]]
                names = {key_of(name): name for name in (*gene.aliases, gene.symbol)}
                others += [
                    f"{name} ({written})"
                    for other, name in names.items()
                    if other not in self._by_gene and meanings[0] in genes.meanings(other)
                ]
        return own + others


def _rows_by_key(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for key, row in pairs:
        if key:
            rows.setdefault(key, []).append(row)
    return rows
