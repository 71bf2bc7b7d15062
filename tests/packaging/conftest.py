import os
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def build(target, source, folder):
    subprocess.check_call(
        [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder], cwd=source
    )
    return next(folder.iterdir())


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Made from the sdist, so that a file which either lacks is missed."""
    folder = tmp_path_factory.mktemp("build")
    with tarfile.open(build("sdist", ROOT, folder / "sdist")) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian's Python 3.11.2 has none.
        sdist.extractall(folder / "source")
    return build("wheel", next((folder / "source").iterdir()), folder / "wheel")


@pytest.fixture(scope="session")
def programs(request, tmp_path_factory):
    """The folder of the wheel's `kaos` and `kaosgui`. KAOS_PROGRAMS names another install, or a bundle."""
    if other := os.environ.get("KAOS_PROGRAMS"):
        return Path(other).resolve()
    home = tmp_path_factory.mktemp("installed")
    venv.create(home, with_pip=True, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    pip = [Path(paths["scripts"], "python"), "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.check_call([*pip, request.getfixturevalue("wheel")])
    # It borrows our libraries. Python does not follow their own .pth files, so the checkout stays hidden.
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"])
