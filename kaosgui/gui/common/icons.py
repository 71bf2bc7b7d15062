"""Small line icons, in a grey that reads on both themes."""

from functools import cache

from PySide6.QtGui import QIcon

from kaosgui.files import bundled


@cache
def icon(name: str) -> QIcon:
    return QIcon(icon_path(name))


def icon_path(name: str) -> str:
    return bundled(f"resources/icons/{name}.svg").as_posix()
