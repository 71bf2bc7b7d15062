import pytest

from kaosgui.arrays import texts
from kaosgui.dataset import IMPORTED_ID, Features, Samples
from kaosgui.errors import KaosError

IDS = ["A1", "A2", "A3", "A4", "A5", "A6"]


def samples(**columns):
    return Samples(texts(IDS), {name: texts(labels) for name, labels in columns.items()})


LINES = samples(
    line=["KM12", "KM-H2", "KMH-2", "", "CD4+", "a1"],
    ccle=["", "", "", "HCC78_LUNG", "", ""],
    cosmic=["907289", "909976", "", "", "", ""],
    tissue=["colon", "blood", "thyroid", "blood", "blood", "blood"],
    age=["61", "37", "71", "5", "44", "52"],
)


@pytest.mark.parametrize(
    ("asked", "at"),
    [("A1", 0), ("a1", 5), (" a-2 ", 1), ("km 12", 0), ("kmh-2", 2), ("909976", 1), ("hcc-78", 3)],
)
def test_a_sample_is_found_however_it_is_spelt(asked, at):
    assert LINES.position(asked) == at


@pytest.mark.parametrize(
    ("asked", "message"),
    [("KMH2", "several samples. Did you mean A2, A3"), ("A-1", "several")]
    + [(asked, "There is no sample") for asked in ("colon", "61", "CD4-", "HCC78_SKIN", "", "-")],
)
def test_a_sample_is_never_guessed(asked, message):
    with pytest.raises(KaosError, match=message):
        LINES.position(asked)


def test_blank_and_shared_names_keep_their_id_and_naming_can_be_undone():
    renamed = samples(line=["x", "y", "y", "", "A4", "z"], other=list("abcdef")).named_by("Line")
    assert list(renamed.names) == ["x", "y (A2)", "y (A3)", "A4", "A4 (A5)", "z"]
    assert renamed.position("A3") == 2
    again = renamed.named_by("other")
    assert (list(again.names), list(again.column(IMPORTED_ID))) == (list("abcdef"), IDS)
    undone = again.named_by("")
    assert (list(undone.names), list(undone.annotation)) == (IDS, ["line", "other"])


def test_a_label_names_its_gene_once():
    features = Features(texts(["ALK (238)", "914_g_at", "RET"]), texts(["ALK", "ERG", "RET"]))
    assert list(map(features.label, range(3))) == ["ALK (238)", "ERG (914_g_at)", "RET"]
