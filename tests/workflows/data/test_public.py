import gzip

import pytest

from kaosgui.cli.main import main
from kaosgui.errors import KaosError
from kaosgui.formats.options import OpenQuestion
from kaosgui.progress import Cancelled
from kaosgui.store import Database
from kaosgui.workflows.api.datasets import export_matrix
from kaosgui.workflows.api.importing import download_dataset
from kaosgui.workflows.data import downloads, public
from kaosgui.workflows.data.downloads import DownloadFailed, cache_folder
from tests.public_server import DEPMAP_MATRIX, LUAD_MATRIX, PLATFORM, public_server, stall  # noqa: F401
from tests.support import shared

PAGE = b"<!DOCTYPE html><html><body>Are you human?</body></html>"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


@pytest.fixture(autouse=True)
def server(public_server):  # noqa: F811
    return public_server


@pytest.fixture
def database():
    with Database() as opened:
        yield opened


def cached():
    return sorted(path.name for path in cache_folder().rglob("*") if path.is_file())


def test_depmap(server, database):
    assert "2 of 2 samples matched" in download_dataset("depmap-24q4")
    dataset = database.load("DepMap-24Q4")
    assert list(dataset.features.genes) == ["TSPAN6", "ALK"]
    assert list(dataset.samples.column(dataset.group_by)) == ["Bowel", "Lung"]
    assert export_matrix(dataset).to_numpy().tolist() == [[4.5, 3.25], [0, 7.5]]
    assert dataset.transform == "none" and "doi:10.25452/figshare.plus.27993248.v1" in dataset.report


def test_tcga_keeps_normals_apart(database):
    dataset = public.import_public(database, "TCGA-LUAD", name="lung")
    assert (dataset.name, dataset.group_by) == ("lung", "sample_type")
    assert list(dataset.samples.column("tcga_class")) == ["tumour", "tumour", "normal"]


def test_a_series_gets_the_symbols_of_its_own_platform(database):
    dataset = public.import_public(database, " gse7 ")
    assert (dataset.name, dataset.group_by) == ("GSE7", "tissue")
    assert list(dataset.features.genes) == ["ERG", "ETV1 /// ETV4"]


def test_a_real_series_and_platform(server, database):
    server.files["/geo/series/GSE14nnn/GSE14520/matrix/"] = b'<a href="GSE14520-GPL571_series_matrix.txt.gz">'
    for path, file in {
        "series/GSE14nnn/GSE14520/matrix/GSE14520-GPL571_series_matrix.txt.gz": None,
        "platforms/GPLnnn/GPL571/annot/GPL571.annot.gz": "GPL96_family.soft.gz",
    }.items():
        server.files[f"/geo/{path}"] = shared(f"formats/{file or path.rpartition('/')[2]}").read_bytes()
    dataset = public.import_public(database, "GSE14520")
    assert export_matrix(dataset).loc["200872_at", "GSM363451"] == 9.674
    assert "RPL34 /// LOC342994" in dataset.features.genes


def test_several_platforms_are_a_question_and_one_may_lack_annotation(database):
    with pytest.raises(OpenQuestion) as question:
        public.download("GSE14001")
    assert question.value.choices == ("GPL96", "GPL1234")
    dataset = public.import_public(database, "GSE14001", "gpl1234")
    assert list(dataset.features.genes) == ["1_at", "2_at"]
    assert "no annotation file for GPL1234" in dataset.report


def test_a_platform_that_is_refused_is_not_taken_for_absent(server):
    server.files[PLATFORM] = 403
    with pytest.raises(DownloadFailed, match="HTTP 403"):
        public.download("GSE7")


def test_a_series_without_values_names_its_supplement(database):
    with pytest.raises(KaosError, match=r"counts\.csv\.gz"):
        public.import_public(database, "GSE1000")


@pytest.mark.parametrize("source", ["DepMap-24Q4", "TCGA-LUAD", "GSE7"])
def test_the_cache_serves_a_second_time(server, source):
    first = public.download(source)
    server.asked.clear()
    assert public.download(source) == first and not server.asked


@pytest.mark.parametrize("source", ["GSM12", "GSE1/../2", "14520", "TCGA-LUNG", "../x", ""])
def test_nothing_is_fetched_for_a_list_or_a_wrong_name(server, source):
    assert set(public.cohort_table()["downloaded"]) == {"no"}
    with pytest.raises(KaosError):
        public.download(source)
    assert not server.asked


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (PAGE, "web page"),
        (lambda reply: reply.send(b"<script>wait()</script>", Content_Type="text/html"), "web page"),
        (POINTER, "Git LFS pointer"),
        (b"", "empty"),
        (gzip.compress(b"gene\ta\n" + bytes(range(48, 122)) * 9)[:-12], "HiSeqV2.gz is cut short"),
        (lambda reply: reply.send(b"gene\ta\n", Content_Length=999), "broke off"),
        (lambda reply: None, "does not answer"),
        (403, "refused"),
        (404, "no such file"),
    ],
)
def test_a_bad_reply_is_named_with_its_address_and_never_cached(server, reply, cause):
    good, server.files[LUAD_MATRIX] = server.files[LUAD_MATRIX], reply
    with pytest.raises(DownloadFailed, match=cause) as failure:
        public.download("TCGA-LUAD")
    assert str(failure.value).endswith(server.address + LUAD_MATRIX)
    assert cached() == ["LUAD_clinicalMatrix"]
    server.files[LUAD_MATRIX] = good
    assert public.download("TCGA-LUAD").matrix.read_bytes() == good


def test_a_captcha_in_place_of_the_listing_is_not_kept(server):
    server.files["/geo/series/GSEnnn/GSE7/matrix/"] = PAGE
    with pytest.raises(DownloadFailed, match="lists no matrix"):
        public.download("GSE7")
    with pytest.raises(DownloadFailed, match="GEO has no series GSE8"):
        public.download("GSE8")
    assert cached() == []


def test_a_wrong_checksum(server):
    server.files[DEPMAP_MATRIX] = server.files[DEPMAP_MATRIX].replace(b"4.5", b"4.6")
    with pytest.raises(DownloadFailed, match="checksum differs"):
        public.download("DepMap-24Q4")
    assert cached() == ["Model.csv"]


def test_a_redirect_to_a_compressed_reply(server):
    packed = gzip.compress(table := server.files[DEPMAP_MATRIX])
    server.files["/bucket"] = lambda reply: reply.send(packed, Content_Encoding="gzip")
    server.files[DEPMAP_MATRIX] = lambda reply: reply.send(b"", 302, Location="/bucket")
    assert public.download("DepMap-24Q4").matrix.read_bytes() == table


def test_a_stalled_download_can_be_cancelled_and_else_times_out(server, monkeypatch):
    server.files[LUAD_MATRIX] = stall
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.5 and shares.count(share) > 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        public.download("TCGA-LUAD", progress=progress)
    assert shares == sorted(shares) and cached() == ["LUAD_clinicalMatrix"]
    monkeypatch.setattr(downloads, "SILENT_SECONDS", 0.2)
    with pytest.raises(DownloadFailed, match="does not answer"):
        public.download("TCGA-LUAD")


def test_the_command(server, database, capsys):
    """In this process, where the addresses are the private server's."""
    assert main(["download"]) == 0
    assert "TCGA-BRCA\tBreast cancer" in capsys.readouterr().out and not server.asked
    assert main(["download", "GSE14001"]) == 2
    assert "--platform to one of: 'GPL96', 'GPL1234'" in capsys.readouterr().err
    assert main(["download", "GSE14001", "--platform", "GPL96", "--files-only"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 2 and not database.datasets()
    assert main(["download", "GSE14001", "--platform", "GPL96"]) == 0
    assert [summary.name for summary in database.datasets()] == ["GSE14001-GPL96"]
