import configparser
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")
def test_the_menu_entry_points_into_the_folder_wherever_it_lies(tmp_path):
    folder = tmp_path / 'β lab\'s "R&D" 100%'
    folder.mkdir()
    for name in ("add-to-menu.sh", "kaosgui.desktop"):
        shutil.copy(PACKAGING / name, folder)
    subprocess.check_call([folder / "add-to-menu.sh"], env={**os.environ, "XDG_DATA_HOME": str(tmp_path)})

    file = configparser.ConfigParser(interpolation=None)
    file.read(tmp_path / "applications" / "kaosgui.desktop", "utf-8")
    entry = file["Desktop Entry"]
    command = shlex.split(entry["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    assert command == [str(folder / "kaosgui"), "%f"]
    assert (entry["Name"], entry["Icon"]) == ("KAOS", str(folder / "kaosgui.png"))
