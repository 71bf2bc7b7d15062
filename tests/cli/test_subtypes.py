import io

import pandas as pd
import pytest

from kaosgui.workflows import api
from tests.command import kaos
from tests.workflows.subtypes.planted import planted_database


@pytest.fixture
def db(tmp_path):
    return planted_database(tmp_path / "planted.db")


def table(done):
    return pd.read_csv(io.StringIO(done.stdout), sep="\t")


def test_one_clustering_is_printed_drawn_and_saved(db, tmp_path):
    flags = (
        "--select-by",
        "kaos",
        "--group-by",
        "",
        "--save-column",
        "found",
        "--figure",
        tmp_path / "map.svg",
    )
    printed = table(kaos("subtypes", "without normals", "--db", db, *flags))
    saved = api.export_annotation("without normals", db).set_index("sample")["found"]
    assert saved[printed["sample"]].tolist() == [f"cluster {own}" for own in printed["cluster"]]
    assert "(KAOS table)" in (tmp_path / "map.svg").read_text()


def test_further_datasets_add_rows_and_the_tests(db, tmp_path):
    also = "--also", "second", "histology", "arm", "sham", "--also", "without normals"
    done = kaos(
        "subtypes", "first", "--db", db, "--labels", "subtype", *also, "--figure", tmp_path / "one.svg"
    )
    assert table(done)["dataset"][::4].tolist() == ["first", "second", "without normals"]
    assert "Kruskal-Wallis over 3 datasets" in done.stderr
    assert "Selections, with k-means" in (tmp_path / "one.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--labels", "batch"), "two labels"),
        (("--also", "second", "--show", "clusters"), "cannot show anything"),
    ],
)
def test_bad_input_gets_a_message(db, flags, message):
    assert message in kaos("subtypes", "first", "--db", db, *flags, status=2).stderr


def test_compare_prints_the_ranks(db):
    printed = table(kaos("compare", "second", "--db", db, "--class-column", "arm", "--normal", "sham"))
    assert list(printed)[:6] == ["gene", "feature", "copa_rank", "gti_rank", "zodet_rank", "kothari_rank"]
    assert len(printed) == 80


def test_simulate_prints_a_table_and_draws_a_figure(tmp_path):
    done = kaos("simulate", "--repeats", 3, "--seed", 7, "--figure", tmp_path / "simulation.svg")
    assert list(table(done))[:6] == ["k", "method", "top", "precision", "recall", "f_measure"]
    assert "Synthetic data" in (tmp_path / "simulation.svg").read_text()
