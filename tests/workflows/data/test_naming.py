"""Names for samples and symbols for features, at import and later, and what must follow them."""

import pytest

from kaosgui.errors import KaosError
from kaosgui.store import Database, Star
from kaosgui.workflows import api
from tests.formats.files import matrix_of, saved
from tests.support import shared

IDS = ["ACH-0001", "ACH-0002", "ACH-0003"]
MODELS = "ModelID,CellLineName,tissue\nACH-0001,KM12,colon\nACH-0002,A549,lung\nACH-0003,,lung\n"


@pytest.fixture
def database(location):
    with Database(location) as opened:
        yield opened


@pytest.fixture
def store(database, tmp_path):
    def stored(name="lines", **options):
        matrix = saved(tmp_path / "m.tsv", matrix_of(IDS, ["914_g_at", "1000_at"]))
        return api.import_dataset(
            matrix, name, database, samples=saved(tmp_path / "s.csv", MODELS), **options
        )

    stored()
    return stored


def test_stars_and_left_out_samples_follow_a_renaming(database, store):
    database.set_star(database.load("lines"), star := Star(1, 0, "up", "a note"))
    said = api.edit_dataset("lines", database, leave_out="a549", name_samples_by="CellLineName")
    assert "so the id stays: 1 sample" in said
    renamed = database.load("lines")
    assert (list(renamed.samples.names), renamed.excluded) == (["KM12", "A549", "ACH-0003"], ("A549",))
    api.edit_dataset("lines", database, name_samples_by="")
    undone = database.load("lines")
    assert (list(undone.samples.names), undone.excluded) == (IDS, ("ACH-0002",))
    for column in ("CellLineName", "tissue", ""):
        store(replace=True, name_samples_by=column)
        assert database.stars(database.load("lines")) == [star]


@pytest.mark.parametrize("key", ["ACH-0001", "km12"])
def test_later_annotation_matches_ids_or_names_and_keeps_what_it_lacks(database, store, tmp_path, key):
    store("named", name_samples_by="CellLineName")
    more = saved(tmp_path / "more.csv", f"name,Tissue,sex\n{key},bowel,M\n")
    api.edit_dataset("named", database, samples=more, overwrite=True)
    samples = database.load("named").samples
    assert list(samples.column("tissue")) == ["bowel", "lung", "lung"]
    assert list(samples.column("sex")) == ["M", "", ""]


def test_probes_get_their_symbols_later(database, store, tmp_path):
    with pytest.raises(KaosError, match="_at and no gene symbols, so ERG cannot be found"):
        api.search("lines", db=database, gene="ERG")
    features = saved(tmp_path / "f.csv", "probe,symbol\n914_g_at,ERG\n")
    assert "1 of 2 features matched" in api.edit_dataset("lines", database, features=features)
    assert list(database.load("lines").features.genes) == ["ERG", "1000_at"]
    with pytest.raises(KaosError, match="already has all the symbols"):
        api.edit_dataset("lines", database, features=features)
    api.edit_dataset("lines", database, features=saved(features, "probe,symbol\n1000_at,MAPK3\n"))
    assert list(database.load("lines").features.genes) == ["ERG", "MAPK3"]
    with pytest.raises(KaosError, match="not in this dataset: ALK"):
        api.search("lines", db=database, gene="ALK")


def test_a_transform_that_the_values_contradict_is_remarked_on(database, store):
    assert "logarithm twice" in store("twice", transform="log2")
    assert "logarithm twice" in api.edit_dataset("lines", database, transform="log2-cpm")
    assert "look" not in api.edit_dataset("lines", database, transform="none")


def test_a_copy_has_the_stars_and_loses_no_note(database, store, tmp_path):
    database.set_star(database.load("lines"), Star(1, 0, "up", "mine"))
    with Database(tmp_path / "other.db") as other:
        api.copy_dataset("lines", other, db=database)
        api.copy_dataset("lines", other, db=database, replace=True)
        assert other.stars(other.load("lines")) == [Star(1, 0, "up", "mine")]
        other.set_star(other.load("lines"), Star(1, 0, "up", "theirs"))
        api.copy_dataset("lines", other, db=database, replace=True)
        assert other.stars(other.load("lines")) == [Star(1, 0, "up", "theirs\nmine")]


def test_symbols_added_later_are_those_of_an_import(tmp_path):
    matrix, probes = shared("data/singh2002_mas4_quantile.tsv.gz"), shared("data/hgu95av2.probes.tsv")
    with Database(tmp_path / "singh.db") as database:
        assert "smooth log2" in api.import_dataset(matrix, "at once", database, features=probes)
        api.import_dataset(matrix, "later", database)
        assert "Without a logarithm" in api.edit_dataset("later", database, features=probes, transform="none")
        assert list(database.load("later").features.genes) == list(database.load("at once").features.genes)


def test_stars_follow_names_into_an_exported_matrix_where_one_sample_kept_its_id(database, store, tmp_path):
    store(replace=True, name_samples_by="CellLineName")
    database.set_star(database.load("lines"), Star(1, 0, "up", "a note"))
    exported = saved(tmp_path / "named.tsv", matrix_of(["A549", "KM12", "ACH-0003"], ["914_g_at", "1000_at"]))
    api.import_dataset(exported, "lines", database, replace=True)
    assert database.stars(database.load("lines")) == [Star(1, 1, "up", "a note")]
