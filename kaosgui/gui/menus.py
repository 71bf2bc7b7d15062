"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from kaosgui.gui import theme
from kaosgui.gui.common.dialogs import plain_caption
from kaosgui.gui.common.recent import recent_files

if TYPE_CHECKING:
    from kaosgui.gui.window import MainWindow


def add_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window)
    bar.addMenu(window.criteria_menu)
    _fill_view_menu(bar.addMenu("&View"), window)


def _fill_file_menu(menu: QMenu, window: "MainWindow") -> None:
    recent = menu.addMenu("&Recent files")

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(plain_caption(str(path)), partial(window.open_file, path))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    menu.addSeparator()
    menu.addAction("Export &figure…", "Ctrl+E", lambda: window.workspace.export_figure())
    menu.addAction("Export &table…", "Ctrl+Shift+E", lambda: window.workspace.export_table())
    menu.addAction("&Copy table", "Ctrl+Shift+C", lambda: window.workspace.table().copy_all())
    menu.addSeparator()
    menu.addAction("&Quit", "Ctrl+Q", window.close)


def _fill_view_menu(menu: QMenu, window: "MainWindow") -> None:
    tabs = window.header.tabs
    for at in range(tabs.count()):
        menu.addAction(tabs.tabText(at), f"Ctrl+{at + 1}", partial(tabs.setCurrentIndex, at))
    menu.addSeparator()
    menu.addAction("&Find a gene", QKeySequence.StandardKey.Find, lambda: window.workspace.focus_gene())
    menu.addAction("Go to the &table", "Ctrl+T", lambda: window.workspace.table().view.setFocus())
    menu.addAction("&Read the database again", "F5", lambda: window.state.open_dataset())
    menu.addAction("&Stop the running work", "Ctrl+.", window.status.cancel)
    menu.addSeparator()
    themes = menu.addMenu("T&heme")
    group = QActionGroup(themes)
    for name in theme.THEMES:
        action = themes.addAction(name, partial(theme.choose_theme, name))
        action.setCheckable(True)
        action.setChecked(name == theme.chosen_theme())
        group.addAction(action)
