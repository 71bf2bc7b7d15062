"""Choosing a database file."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from kaosgui.gui.common import dialogs

DATABASE_FILES = "Databases (*.db *.sqlite *.sqlite3);;All files (*)"


def choose_new_database(parent: QWidget) -> Path | None:
    path = dialogs.choose_save_path(parent, "New database", "kaos", {"Database": ".db"})
    if path and path.exists():
        message = f"{path.name} already exists, and a new database never replaces a file. Use another name."
        dialogs.show_error(parent, message)
        return None
    return path
