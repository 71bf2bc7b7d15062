import sqlite3
from contextlib import closing

import pytest

from kaosgui.progress import Cancelled
from kaosgui.store import Database
from kaosgui.workflows.data.importing import import_dataset
from tests.formats.files import CLEAN, saved


def test_the_wait_for_a_locked_database_can_be_cancelled(tmp_path):
    def cancel(done):
        raise Cancelled

    with Database(tmp_path / "kaos.db") as database:
        with closing(sqlite3.connect(database.location)) as other:
            other.execute("BEGIN EXCLUSIVE")
            with pytest.raises(Cancelled):
                import_dataset(database, saved(tmp_path / "m.csv", CLEAN), "m", progress=cancel)
        assert database.datasets() == []
