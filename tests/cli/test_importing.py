import io

import numpy as np
import pandas as pd
import pytest

from kaosgui.cli.main import main
from kaosgui.errors import KaosError
from kaosgui.workflows import api
from kaosgui.workflows.api.importing import import_dataset
from tests.formats.files import CLEAN, matrix_of, saved


@pytest.fixture
def kaos(capfd):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capfd.readouterr()

    return run


def awkward_values():
    random = np.random.default_rng(1)
    values = random.normal(size=(40, 9)) * 10.0 ** random.integers(-300, 300, (40, 9))
    values[0] = [0.1, -0.0, 5e-324, 1.7976931348623157e308, np.inf, -np.inf, np.nan, 2**53 + 2, 1 / 3]
    genes = ["β-catenin", "007", "a,b", 'say "x"', "=1+1", "#12", *(f"gene{at}" for at in range(34))]
    return pd.DataFrame(values, genes, ["5637", "<b>x</b>", *(f"sample {at}" for at in range(7))])


@pytest.mark.parametrize("turned", [False, True])
def test_export_returns_every_value_exactly(kaos, tmp_path, turned):
    frame = awkward_values()
    path = saved(tmp_path / "m.csv", (frame.T if turned else frame).to_csv())
    assert kaos("import", path, "--name", "mine")[0] == 0
    text = kaos("export", "mine")[1]
    back = pd.read_csv(io.StringIO(text), sep="\t", index_col=0, float_precision="round_trip")
    pd.testing.assert_frame_equal(back.rename_axis(None), frame, check_exact=True)
    assert kaos("import", saved(tmp_path / "again.tsv", text), "--name", "again")[0] == 0
    assert kaos("export", "again")[1] == text


def test_the_report_goes_to_standard_error(kaos, tmp_path):
    matrix = saved(tmp_path / "m.tsv", matrix_of(["TCGA-05-4244-01A", "TCGA-05-4244-11A"]))
    samples = saved(tmp_path / "s.csv", "sample,tissue\nTCGA-05-4244-01,lung\n")
    status, out, report = kaos(
        "import", matrix, "--name", "mine", "--samples", samples, "--transform", "log2"
    )
    assert (status, out) == (0, "")
    assert "1 of 2 samples matched" in report
    dataset = api.open_session("mine").dataset
    assert dataset.transform == "log2"
    assert dataset.report in report
    assert list(dataset.samples.annotation["tcga_class"]) == ["tumour", "normal"]


def test_an_open_guess_names_its_flag(kaos, tmp_path):
    path = saved(tmp_path / "m.csv", "gene,A_count,A_tpm\nALK,10,2\n")
    status, _, message = kaos("import", path, "--name", "mine")
    assert status == 2
    assert "Set --measure to one of: 'count', 'tpm'" in message
    assert api.list_datasets().empty
    assert kaos("import", path, "--name", "mine", "--measure", "tpm")[0] == 0


def test_a_name_is_replaced_only_when_asked_and_only_by_a_good_file(kaos, tmp_path):
    good, bad = saved(tmp_path / "good.csv", CLEAN), saved(tmp_path / "bad.csv", CLEAN + "RET,1\n")
    kaos("import", good, "--name", "mine")
    before = kaos("export", "mine")
    assert "already a dataset" in kaos("import", bad, "--name", "mine")[2]
    assert "Line 5" in kaos("import", bad, "--name", "mine", "--replace")[2]
    assert kaos("export", "mine") == before
    assert kaos("import", saved(good, CLEAN + "RET,1,2,3\n"), "--name", "mine", "--replace")[0] == 0
    assert len(api.export_matrix("mine")) == 4


def test_data_frames():
    frame = awkward_values()
    report = import_dataset(frame, "mine", samples=pd.DataFrame({"name": ["5637"], "tissue": ["bladder"]}))
    assert "1 of 9 samples matched" in report
    pd.testing.assert_frame_equal(api.export_matrix("mine").rename_axis(None), frame, check_exact=True)
    with pytest.raises(KaosError, match="no import option tissues"):
        import_dataset(frame, "other", tissues="x")
