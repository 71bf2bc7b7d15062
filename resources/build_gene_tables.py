"""Build resources/genes/ from Bioconductor's org.Hs.eg.db and GO.db, as Debian packs them.

    sudo apt-get install r-bioc-org.hs.eg.db r-bioc-go.db
    python resources/build_gene_tables.py

The sources and their credit are in resources/genes/README.md.
"""

import argparse
import gzip
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

LIBRARY = Path("/usr/lib/R/site-library")

CELL_CYCLE_REGULATION = "GO:0051726"
PROCESS_SIZES = range(10, 501)

# GO's kinase activity also goes to cyclins, ligands and regulatory subunits, and is denied to
# pseudokinases. The kinase domain itself (PROSITE, Pfam) is the better rule.
KINASE_DOMAINS = ("PS50011", "PF00069", "PF07714")

# Both lists are model-curated. The atypical families lack that domain.
ADDED_KINASES = {
    "alpha": "ALPK1 ALPK2 ALPK3 EEF2K TRPM6 TRPM7",
    "PIKK": "ATM ATR MTOR PRKDC SMG1 TRRAP",
    "ABC1": "ADCK1 ADCK2 ADCK5 COQ8A COQ8B",
    "RIO": "RIOK1 RIOK2 RIOK3",
    "PDHK": "BCKDK PDK1 PDK2 PDK3 PDK4",
    "bromodomain": "BAZ1B BRD2 BRD3 BRD4 BRDT TAF1 TAF1L TRIM24 TRIM28 TRIM33",
    "other atypical": "BCR FAM20C FASTK HSPB8 STK19",
    "typical, but with no domain on record": "BUB1B PEAK3 SBK2",
}
# The protein kinase fold, in a regulatory subunit of an enzyme that is no kinase.
NOT_KINASES = "PAN3"


@dataclass(frozen=True)
class Gene:
    symbol: str
    name: str
    entrez: str
    ensembl: list[str]
    cytoband: str
    aliases: list[str]

    @property
    def line(self) -> str:
        ensembl, aliases = "|".join(self.ensembl), "|".join(self.aliases)
        return "\t".join((self.symbol, self.name, self.entrez, ensembl, self.cytoband, aliases))

    @property
    def spellings(self) -> set[str]:
        return {name.upper() for name in (self.symbol, *self.aliases)}


def by_gene(db: sqlite3.Connection, table: str, column: str) -> defaultdict[int, list[str]]:
    found = defaultdict(list)
    for key, value in db.execute(f"SELECT DISTINCT _id, {column} FROM {table} ORDER BY {column}"):
        found[key].append(value)
    return found


def read_genes(db: sqlite3.Connection) -> dict[int, Gene]:
    """One gene a symbol and one gene an Ensembl id. In a clash the named, coding, older gene wins."""
    aliases = by_gene(db, "alias", "alias_symbol")
    bands = by_gene(db, "cytogenetic_locations", "cytogenetic_location")
    chromosomes = by_gene(db, "chromosomes", "chromosome")
    ensembl = by_gene(db, "ensembl", "ensembl_id")
    rows = db.execute(
        """SELECT _id, symbol, gene_name, gene_id, gene_type
           FROM gene_info JOIN genes USING (_id) JOIN genetype USING (_id)
           WHERE gene_type != 'biological-region'
           ORDER BY symbol GLOB 'LOC[0-9]*', gene_type != 'protein-coding', CAST(gene_id AS INTEGER)"""
    ).fetchall()

    # Ensembl's own mapping also links read-throughs and overlapping genes, so NCBI's goes first.
    owner: dict[str, int] = {}
    for mapping in (by_gene(db, "ncbi2ensembl", "ensembl_id"), ensembl):
        for key, *_ in rows:
            for ensembl_id in mapping[key]:
                owner.setdefault(ensembl_id, key)

    genes, taken = {}, set()
    for key, symbol, name, entrez, kind in rows:
        ids = [ensembl_id for ensembl_id in ensembl[key] if owner[ensembl_id] == key]
        if chromosomes[key] == ["MT"]:
            # NCBI writes COX1 and the alias MTCO1. HGNC and expression matrices write MT-CO1.
            symbol = next((f"MT-{alias[2:]}" for alias in aliases[key] if alias.startswith("MT")), symbol)
        others = [alias for alias in aliases[key] if alias.upper() != symbol.upper()]
        is_placeholder = kind == "unknown" or (symbol == f"LOC{entrez}" and not others)
        if symbol.upper() not in taken and (ids or not is_placeholder):
            taken.add(symbol.upper())
            band = next(iter(bands[key]), "").split(" ")[0].strip("-")
            genes[key] = Gene(symbol, name, entrez, ids, band, others)
    return genes


def find_kinases(db: sqlite3.Connection, genes: dict[int, Gene]) -> set[str]:
    rows = db.execute(
        """SELECT _id FROM genetype WHERE gene_type = 'protein-coding' AND _id IN (
               SELECT _id FROM prosite WHERE prosite_id IN (?, ?, ?)
               UNION SELECT _id FROM pfam WHERE pfam_id IN (?, ?, ?))""",
        KINASE_DOMAINS * 2,
    )
    with_domain = [genes[key] for (key,) in rows if key in genes]
    named = {
        gene.symbol
        for gene in with_domain
        if not gene.symbol.startswith("LOC") and "readthrough" not in gene.name
    }
    return (named | set(" ".join(ADDED_KINASES.values()).split())) - set(NOT_KINASES.split())


def read_processes(db: sqlite3.Connection, genes: dict[int, Gene]) -> dict[str, list[str]]:
    """Each process with its genes, those of its descendants included."""
    members = defaultdict(list)
    for term, key in db.execute("SELECT DISTINCT go_id, _id FROM go_bp_all"):
        if key in genes:
            members[term].append(genes[key].symbol)
    return {term: sorted(symbols) for term, symbols in sorted(members.items())}


def process_lines(processes: dict[str, list[str]], titles: dict[str, str]) -> list[str]:
    """GMT lines. Of terms with the very same genes only the oldest stays: the rest would repeat its test."""
    lines: dict[str, str] = {}
    for term, symbols in processes.items():
        if len(symbols) in PROCESS_SIZES:
            members = "\t".join(symbols)
            lines.setdefault(members, f"{titles[term]}\t{term}\t{members}")
    return sorted(lines.values())


def write(path: Path, lines: Iterable[str]) -> None:
    content = "".join(f"{line}\n" for line in lines).encode()
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def build(library: Path, folder: Path) -> None:
    with connect(library / "GO.db/extdata/GO.sqlite") as db:
        titles = dict(db.execute("SELECT go_id, term FROM go_term"))
    with connect(library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite") as db:
        genes = read_genes(db)
        kinases = find_kinases(db, genes)
        processes = read_processes(db, genes)

    table = sorted(genes.values(), key=lambda gene: gene.symbol)
    kinase_names = {name for gene in table if gene.symbol in kinases for name in gene.spellings}
    write(folder / "genes.tsv.gz", (gene.line for gene in table))
    write(folder / "near_kinases.tsv.gz", (gene.line for gene in table if gene.spellings & kinase_names))
    write(folder / "kinases.txt", sorted(kinases))
    write(folder / "cell_cycle.txt", processes[CELL_CYCLE_REGULATION])
    write(folder / "go_processes.gmt.gz", process_lines(processes, titles))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the bundled gene tables.")
    parser.add_argument("--library", type=Path, default=LIBRARY, help="the R library with both packages")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "genes")
    arguments = parser.parse_args()
    build(arguments.library, arguments.output)
