"""The files that the user opened or saved last."""

import json
from pathlib import Path

from kaosgui.gui.common.settings import settings

_MOST = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(settings().value("recent", "[]")))]


def remember_file(path: Path) -> None:
    names = dict.fromkeys(str(each) for each in [path.resolve(), *recent_files()])
    settings().setValue("recent", json.dumps(list(names)[:_MOST]))
