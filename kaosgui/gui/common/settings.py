"""What the window remembers between starts. Never a password."""

from PySide6.QtCore import QSettings

from kaosgui.files import user_folder


def settings() -> QSettings:
    return QSettings(str(user_folder() / "window.ini"), QSettings.Format.IniFormat)
