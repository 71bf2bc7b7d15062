import gzip
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from kaosgui import genes
from kaosgui.arrays import texts
from kaosgui.dataset import Features
from kaosgui.files import bundled
from kaosgui.genes.catalogue import all_genes, catalogue_for, key_of
from kaosgui.genes.sets import bundled_lines
from tests.support import shared


def test_ids_become_symbols():
    ids = ["7157", "ENSG00000141510.18", "ENSG00000182378.14_PAR_Y", "ENSG00000198804", "7157_at", "TP53", ""]
    assert genes.symbols_for(ids) == ["TP53", "TP53", "PLCXD1", "MT-CO1", "", "", ""]
    assert genes.symbols_for(["7157_at", "914_g_at"], entrez_probes=True) == ["TP53", ""]


def test_known_share_tells_genes_from_samples():
    assert genes.known_share(["tp53", "HER2", "ENSG00000141510.3", "NTRK1 (4914)"]) == 1
    assert genes.known_share(["1", "2", "NA", "", "TCGA-02-0047", "MDAMB453", "sample (1)", "TP53"]) == 1 / 8
    assert genes.known_share([]) == 0


def test_info_and_cytobands():
    assert genes.info("her2")[:3] == ("ERBB2", "erb-b2 receptor tyrosine kinase 2", "2064")
    assert genes.info("TEC").entrez == "7006"  # NCBI gives this symbol to a disease locus too.
    assert genes.cytobands(["ERBB2", "CDK4 /// TSPAN31", "p38", "NA"]) == ["17q12", "12q14.1", "", ""]


def test_the_kinases_cover_mannings_and_hold_no_other_enzyme():
    known = pd.read_csv(shared("data/human_kinases.tsv"), sep="\t", index_col="gene")
    kinases = set(genes.kinases())
    assert set(known.index[known["manning"] == 1]) <= kinases <= set(known.index)
    assert not kinases & {"PIK3CA", "PKM", "NME2", "CHKA", "CCND1", "CCL2", "CSNK2B", "PRKAB1", "PRKY"}


def test_no_name_of_another_gene_is_taken_for_a_kinase():
    rows = [line.split("\t") for line in bundled_lines("genes.tsv.gz")]
    kinases = set(genes.kinases())
    others = {name.upper() for row in rows if row[0] not in kinases for name in (row[0], *row[5].split("|"))}
    names = texts(others - kinases)
    assert genes.GeneIndex(Features(names, names)).match(kinases).rows.tolist() == []


def test_the_small_table_answers_for_kinases_as_the_whole_one():
    for kinase in genes.kinases():
        small = catalogue_for(kinase)
        assert small[kinase] == all_genes()[kinase]
        for alias in map(key_of, small[kinase].aliases):
            assert small.meanings(alias) == all_genes().meanings(alias)


def test_go_sets_hold_the_genes_of_the_terms_under_them():
    processes = genes.go_processes()
    assert all(10 <= len(members) <= 500 for members in processes.values())
    assert set(processes["cholesterol biosynthetic process"]) < set(processes["sterol metabolic process"])
    assert {"RBL2", "CDK6", "PAFAH1B1", "RBBP8", "FZR1", "CDC14B"} < set(genes.cell_cycle())


def test_the_script_builds_the_bundled_tables(tmp_path):
    source = Path("/usr/lib/R/site-library/org.Hs.eg.db/DESCRIPTION")
    if not source.exists() or "Version: 3.16.0" not in source.read_text():
        pytest.skip("Debian's r-bioc-org.hs.eg.db 3.16.0 is not installed")
    subprocess.check_call([sys.executable, bundled("resources/build_gene_tables.py"), "--output", tmp_path])
    built = list(tmp_path.iterdir())
    assert len(built) == 5
    for path in built:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        is_same = content.decode().splitlines() == bundled_lines(path.name)
        assert is_same, path.name


def test_the_example_in_the_manual_holds():
    (example,) = re.findall(r"```python\n(.*?)```", bundled("docs/genes.md").read_text("utf-8"), re.DOTALL)
    exec(example, {})
