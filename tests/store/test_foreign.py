import gc
from pathlib import Path

import numpy as np
import pytest

from kaosgui.errors import KaosError
from kaosgui.store import foreign
from kaosgui.store.foreign import ForeignDatabase
from tests.store.helpers import sql

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

NAMED = {"gene": "gene", "sample": "Sample ID", "value": "rpkm"}


def fill(location):
    sql(
        location,
        "CREATE TABLE `lab data` (gene TEXT, `sample id` INT, `or``gan` TEXT, rpkm DOUBLE, raw TEXT)",
    )
    sql(
        location,
        "INSERT INTO `lab data` VALUES ('TP53', 1, 'lung', 0.30000000000000004, '1.5'), "
        "('Tp53', 1, NULL, NULL, 'NA'), ('a'';--', 2, 'skin', -2, ' 1e3')",
    )
    sql(location, "CREATE VIEW genes AS SELECT gene FROM `lab data`")
    return ForeignDatabase(location)


@pytest.fixture
def lab(location):
    if not location.startswith("mysql:"):
        Path(location).touch()
    return fill(location)


def read(lab, source, **named):
    chunks = list(lab.chunks(source, **NAMED | named))
    return [np.concatenate(column) for column in zip(*chunks, strict=True)]


def test_tables_columns_and_rows(lab, monkeypatch):
    monkeypatch.setattr(foreign, "CHUNK_ROWS", 2)
    assert lab.tables() == ["genes", "lab data"]
    shown = lab.first_rows("Lab Data", 2)
    assert list(shown) == ["gene", "sample id", "or`gan", "rpkm", "raw"]
    assert shown["or`gan"] == ["lung", ""]
    assert lab.count("genes") == 3
    assert [len(chunk.values) for chunk in lab.chunks("lab data", **NAMED)] == [2, 1]
    genes, samples, tissues, values = read(lab, "lab data", tissue="or`gan")
    assert list(genes) == ["TP53", "Tp53", "a';--"]
    assert (list(samples), list(tissues)) == (["1", "1", "2"], ["lung", "", "skin"])
    np.testing.assert_array_equal(values, [0.1 + 0.2, np.nan, -2])
    np.testing.assert_array_equal(read(lab, "lab data", value="raw")[3], [1.5, np.nan, 1000])


@pytest.mark.parametrize("end", ["", ";\n", " -- the first"])
def test_a_query(lab, end):
    query = f"select gene, ':a %s' AS `sample id`, 2 * rpkm AS rpkm FROM `lab data` WHERE gene LIKE 'a%'{end}"
    assert list(lab.first_rows(query, 1)) == ["gene", "sample id", "rpkm"]
    assert [list(column) for column in read(lab, query)] == [["a';--"], [":a %s"], [""], [-4]]


def test_mistakes_are_named(lab, tmp_path):
    for source, named, message in [
        ("gens", {}, "no table 'gens'. Did you mean genes"),
        ("lab data", {"gene": "symbol"}, "no column 'symbol'"),
        ("lab data", {"gene": "rpkm"}, "different columns"),
        ("lab data", {"value": "or`gan"}, "holds 'lung' for gene 'TP53' in sample '1'"),
        ("SELECT absent FROM genes", {}, "absent"),
    ]:
        with pytest.raises(KaosError, match=message):
            read(lab, source, **named)
    with pytest.raises(KaosError, match="There is no database"):
        ForeignDatabase(tmp_path / "absent.db").tables()
    assert not (tmp_path / "absent.db").exists()


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM `lab data`",
        "DROP TABLE `lab data`",
        "SELECT 1; DELETE FROM `lab data`",
        "WITH a AS (SELECT 1) DELETE FROM `lab data`",
    ],
)
def test_nothing_can_be_changed(lab, query):
    with pytest.raises(KaosError):
        lab.count(query)
    assert lab.count("lab data") == 3


def test_a_stored_function_cannot_write_either(mysql_database):
    lab = fill(mysql_database.url)
    sql(lab.location, "CREATE FUNCTION tidy() RETURNS INT BEGIN DELETE FROM `lab data`; RETURN 1; END")
    with pytest.raises(KaosError, match="only reads"):
        read(lab, "SELECT 'a' AS gene, 'b' AS `sample id`, tidy() AS rpkm")
    assert lab.count("lab data") == 3


def test_a_huge_result_is_streamed_and_can_be_abandoned(lab):
    sql(lab.location, "CREATE TABLE numbers (n INT)")
    sql(lab.location, f"INSERT INTO numbers VALUES {', '.join(f'({n})' for n in range(30_000))}")
    query = "SELECT a.n AS gene, b.n AS `sample id`, 1 AS rpkm FROM numbers a, numbers b"
    chunks = lab.chunks(query, **NAMED)
    assert len(next(chunks).values) == foreign.CHUNK_ROWS
    chunks.close()
    gc.collect()
    assert lab.count("genes") == 3
