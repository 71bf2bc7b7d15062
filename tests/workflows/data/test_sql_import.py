from pathlib import Path

import numpy as np
import pytest

from kaosgui.errors import KaosError
from kaosgui.progress import Cancelled
from kaosgui.store import Database, foreign
from kaosgui.store.foreign import ForeignDatabase
from kaosgui.workflows.api import export_matrix
from kaosgui.workflows.api.importing import import_sql
from kaosgui.workflows.data import sql_import
from tests.store.helpers import sql

VALUES = np.random.default_rng(0).normal(6, 2, (4, 6))
GENES = ["ALK", "RET", "TP53", "Tp53"]
JOINED = "SELECT e.*, s.name, s.organ FROM expression e JOIN specimens s ON s.id = e.specimen"
NAMED = {"gene": "symbol", "sample": "name", "value": "level"}


@pytest.fixture
def lab(location, monkeypatch):
    """Two tables, in shuffled order and with one value absent."""
    monkeypatch.setattr(foreign, "CHUNK_ROWS", 5)
    if not location.startswith("mysql:"):
        Path(location).touch()
    rows = [f"('{GENES[gene]}', {at}, {value:.17e})" for (gene, at), value in np.ndenumerate(VALUES)][1:]
    np.random.default_rng(1).shuffle(rows)
    specimens = [f"({at}, 'S{at}', '{'lung' if at < 4 else 'skin'}')" for at in range(6)]
    sql(location, "CREATE TABLE expression (symbol TEXT, specimen INT, level DOUBLE)")
    sql(location, "CREATE TABLE specimens (id INT, name TEXT, organ TEXT)")
    sql(location, f"INSERT INTO expression VALUES {', '.join(rows)}")
    sql(location, f"INSERT INTO specimens VALUES {', '.join(specimens)}")
    return location


def test_a_query_gives_its_matrix_and_tissues(lab):
    report = import_sql(lab, JOINED, "old", tissue="organ", **NAMED)
    matrix = export_matrix("old").loc[GENES, [f"S{at}" for at in range(6)]].to_numpy()
    assert np.isnan(matrix[0, 0]) and matrix.ravel()[1:].tolist() == VALUES.ravel()[1:].tolist()
    with Database() as database:
        dataset = database.load("old")
    tissues = dict(zip(dataset.samples.names, dataset.samples.column(dataset.group_by), strict=True))
    assert tissues == {f"S{at}": "lung" if at < 4 else "skin" for at in range(6)}
    assert JOINED in report and ForeignDatabase(lab).tables() == ["expression", "specimens"]


@pytest.mark.parametrize(
    ("rows", "named", "message"),
    [
        ("expression", {}, "no column 'name'"),
        (JOINED, {"sample": "organ"}, "different values in sample"),
        (JOINED, {"value": "organ"}, "not a number"),
        (JOINED, {"gene": ""}, "no column ''"),
        (f"{JOINED} WHERE 0", {}, "no rows"),
        ("DELETE FROM expression", {}, "only reads"),
    ],
)
def test_mistakes_store_nothing(lab, rows, named, message):
    with pytest.raises(KaosError, match=message):
        import_sql(lab, rows, "old", **NAMED | named)
    with Database() as database:
        assert not database.datasets()


def test_a_reading_account_is_enough_and_its_password_is_not_stored(mariadb, mysql_database):
    sql(mysql_database.url, "CREATE TABLE t AS SELECT 'ALK' AS symbol, 'a' AS name, 1.5 AS level")
    reader = mariadb.new_account(mysql_database, "SELECT", "hush")
    report = import_sql(reader.url.replace("@", ":hush@"), "t", "old", **NAMED)
    assert reader.url in report and "hush" not in report


def test_a_silent_server_can_be_left(mysql_database):
    waits = []

    def progress(share):
        waits.append(share)
        if len(waits) > 8:
            raise Cancelled

    query = "SELECT 'ALK' AS symbol, 'a' AS name, SLEEP(20) AS level"
    with Database() as database:
        with pytest.raises(Cancelled):
            source, columns = ForeignDatabase(mysql_database.url), sql_import.SqlColumns(**NAMED)
            sql_import.import_sql(database, source, query, columns, "old", progress=progress)
        assert not database.datasets()


def test_columns_are_guessed_from_their_names():
    guess = sql_import.guess_columns(["id", "gene_id", "gene_name", "CellLine", "Tissue", "RPKM"])
    assert guess == ("gene_name", "CellLine", "RPKM", "Tissue")
    assert sql_import.guess_columns(["a", "b"]) == ("", "", "", "")
