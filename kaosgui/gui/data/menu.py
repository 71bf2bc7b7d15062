"""The File menu's part that imports data and opens databases."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from kaosgui.gui.common import dialogs
from kaosgui.gui.common.state import State


class DataActions(QObject):
    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window

    def fill(self, menu: QMenu) -> None:
        menu.addAction("&Open database…", self.import_files)

    def import_files(self) -> None:
        if path := dialogs.choose_file(self._window, "Open database"):
            self.open_files([path])

    def open_files(self, paths: list[Path]) -> None:
        self._state.open_database(paths[0])
