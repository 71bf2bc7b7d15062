import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def build(target, source, folder):
    subprocess.check_call(
        [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder], cwd=source
    )
    return next(folder.iterdir())


def test_a_wheel_made_from_the_sdist_carries_its_data(tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian's Python 3.11.2 has none.
        sdist.extractall(tmp_path / "source")
    site = tmp_path / "site"
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")) as wheel:
        wheel.extractall(site)

    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["kaosgui"]
    packed = site / "kaosgui" / "_bundled"
    assert not list(packed.rglob("*.py"))
    for needed in ("resources/icon.png", "sample_db/cell_lines.tsv.gz", "docs/genes.md"):
        assert (packed / needed).is_file()

    script = "from kaosgui import files, genes; print(genes.info('TRKA').symbol, files.bundled(''))"
    answer = subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True)
    assert answer.strip() == f"NTRK1 {packed}"
