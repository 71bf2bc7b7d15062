"""Set up kaosgui in .venv, then open the window or run the checks. It needs only Python 3.11 or later.

    python3 packaging/bootstrap.py run [ARGUMENTS FOR kaosgui]
    python3 packaging/bootstrap.py test [ARGUMENTS FOR pytest]
    python3 packaging/bootstrap.py bundle [ARGUMENTS FOR pyinstaller]
    python3 packaging/bootstrap.py pin [ARGUMENTS FOR uv pip compile]

`bundle` builds dist/kaosgui, a folder that runs without Python.
`pin` refreshes packaging/requirements*.txt from pyproject.toml. Add --upgrade for the newest releases.
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
RUN_PINS = ROOT / "packaging" / "requirements.txt"
TEST_PINS = ROOT / "packaging" / "requirements-test.txt"
BUNDLE_PINS = ROOT / "packaging" / "requirements-bundle.txt"

QT_PACKAGES = """
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0
    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libwayland-cursor0 libwayland-egl1 fonts-dejavu-core
"""
# The tests compare with a real MariaDB, poppler and R, and skip what needs one that is absent.
TEST_PACKAGES = "mariadb-server poppler-utils r-base-core r-cran-data.table r-cran-emoa"
# Only Debian's own Python keeps its shared library in a package apart.
BUNDLE_PACKAGES = "binutils" + (" libpython3-dev" if sys.base_prefix == "/usr" else "")


def say(message: str) -> None:
    print(f"kaosgui: {message}", file=sys.stderr, flush=True)


def succeeds(*command: object, folder: Path | None = None) -> bool:
    return subprocess.run([str(word) for word in command], cwd=folder, check=False).returncode == 0


def require(purpose: str, *command: object, folder: Path | None = None) -> None:
    if not succeeds(*command, folder=folder):
        sys.exit(f"kaosgui: Could not {purpose}. The cause is shown above.")


def installed_packages() -> set[str]:
    """Debian's names, with those that a package provides: libglib2.0-0t64 stands in for libglib2.0-0."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    return {name for line in lines if line.startswith("installed ") for name in line.replace(",", "").split()}


def install_system_packages(packages: str, purpose: str) -> None:
    """On Debian and Ubuntu, install what is missing. A failure is told, and the next step is still tried."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    missing = sorted(set(packages.split()) - installed_packages())
    if not missing:
        return
    say(f"Installing system packages {purpose}: {' '.join(missing)}")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if shutil.which(apt[0]):
        # One stale source fails the update, though the packages may well be there.
        succeeds(*apt, "update")
        if succeeds(*apt, "install", "--yes", "--no-install-recommends", *missing):
            return
    say(f"They were not installed. An administrator can run: apt-get install {' '.join(missing)}")


def make_environment() -> None:
    # pip comes last, so an environment that was left half made is made again.
    if PYTHON.exists() and shutil.which("pip", path=PROGRAMS):
        return
    if not find_spec("ensurepip"):
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        install_system_packages(package, "to make a Python environment")
    say(f"Making a Python environment in {VENV}")
    require("make the environment", sys.executable, "-m", "venv", "--clear", VENV)


def install(pins: Path) -> None:
    """Install these pins and the checkout itself, unless that was done since either last changed."""
    sources = pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    fingerprint = hashlib.sha256(sources).hexdigest()
    stamp = VENV / f"{pins.stem}.installed"
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    say(f"Installing the Python packages in {pins.name}. The first time, this takes a few minutes.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    require("install the Python packages", *pip, "--requirement", pins)
    require("install kaosgui", *pip, "--no-deps", "--editable", ROOT)
    stamp.write_text(fingerprint)


def run(arguments: list[str]) -> bool:
    install_system_packages(QT_PACKAGES, "that the window needs")
    make_environment()
    install(RUN_PINS)
    return succeeds(PROGRAMS / "kaosgui", *arguments)


def test(arguments: list[str]) -> bool:
    install_system_packages(QT_PACKAGES, "that the window needs")
    install_system_packages(TEST_PACKAGES, "that the tests compare with")
    make_environment()
    install(TEST_PINS)
    checks = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-n", "2", *arguments],
    ]
    failed = []
    for check in checks:
        say(shlex.join(check))
        if not succeeds(PROGRAMS / check[0], *check[1:], folder=ROOT):
            failed.append(shlex.join(check))
    say(f"Failed: {'; '.join(failed)}" if failed else "All checks passed.")
    return not failed


def bundle(arguments: list[str]) -> bool:
    # PyInstaller copies Qt's system libraries and Python's own from this computer.
    install_system_packages(QT_PACKAGES, "that the window needs")
    install_system_packages(BUNDLE_PACKAGES, "that PyInstaller needs")
    make_environment()
    install(BUNDLE_PINS)
    spec = ROOT / "packaging" / "kaosgui.spec"
    return succeeds(PROGRAMS / "pyinstaller", "--noconfirm", *arguments, spec, folder=ROOT)


def pin(arguments: list[str]) -> bool:
    make_environment()
    require("install uv", PYTHON, "-m", "pip", "install", "--quiet", "uv")
    resolve = [PROGRAMS / "uv", "pip", "compile", "pyproject.toml", "--quiet", "--universal"]
    resolve += ["--python-version", "3.11", "--no-annotate", "--extra", "h5ad", *arguments]
    resolve += ["--custom-compile-command", "python3 packaging/bootstrap.py pin"]
    require("pin the tests' packages", *resolve, "--extra", "test", "-o", TEST_PINS, folder=ROOT)
    # Users get the very versions that the tests ran on.
    resolve += ["--constraints", TEST_PINS]
    require("pin the bundle's packages", *resolve, "--extra", "bundle", "-o", BUNDLE_PINS, folder=ROOT)
    return succeeds(*resolve, "-o", RUN_PINS, folder=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"kaosgui needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    commands = {"run": run, "test": test, "bundle": bundle, "pin": pin}
    if not arguments or arguments[0] not in commands:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        return 0 if commands[arguments[0]](arguments[1:]) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
