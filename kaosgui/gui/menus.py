"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from kaosgui import __version__
from kaosgui.gui import theme
from kaosgui.gui.common.dialogs import show_message
from kaosgui.gui.common.labels import plain_caption
from kaosgui.gui.common.recent import recent_files
from kaosgui.gui.help import show_manual

if TYPE_CHECKING:
    from kaosgui.gui.window import MainWindow

_ABOUT = f"""kaosgui {__version__}

Finds the rare sample in which a gene is switched on or lost, by the methods of KAOS, COPA and mCOPA.
Help > How to cite has their papers."""


def add_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window)
    bar.addMenu(window.criteria_menu)
    _fill_view_menu(bar.addMenu("&View"), window)
    _fill_help_menu(bar.addMenu("&Help"), window)


def _add_for_dataset(
    menu: QMenu, window: "MainWindow", *entries: tuple[str, str, Callable[[], object]]
) -> None:
    """Actions that are enabled only while a dataset is open."""
    actions: list[QAction] = [menu.addAction(caption, keys, act) for caption, keys, act in entries]

    def enable() -> None:
        for action in actions:
            action.setEnabled(window.state.session is not None)

    window.state.opened.connect(enable)
    enable()


def _fill_file_menu(menu: QMenu, window: "MainWindow") -> None:
    window.data_actions.fill(menu)
    recent = menu.addMenu("&Recent files")

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(plain_caption(str(path)), partial(window.open_files, [path]))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    menu.addSeparator()
    _add_for_dataset(
        menu,
        window,
        ("Export &figure…", "Ctrl+E", lambda: window.workspace.export_figure()),
        ("Export &table…", "Ctrl+Shift+E", lambda: window.workspace.export_table()),
        ("Cop&y table", "Ctrl+Shift+C", lambda: window.workspace.table().copy_all()),
    )
    menu.addSeparator()
    menu.addAction("&Quit", "Ctrl+Q", window.close)


def _fill_view_menu(menu: QMenu, window: "MainWindow") -> None:
    tabs = window.header.tabs
    for at in range(tabs.count()):
        menu.addAction(tabs.tabText(at), f"Ctrl+{at + 1}", partial(tabs.setCurrentIndex, at))
    menu.addSeparator()
    _add_for_dataset(
        menu,
        window,
        ("&Find a gene", "Ctrl+F", lambda: window.workspace.focus_gene()),
        ("Go to the &table", "Ctrl+T", lambda: window.workspace.table().view.setFocus()),
        ("&Why not called…", "Ctrl+Y", lambda: window.workspace.why_not()),
    )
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


def _fill_help_menu(menu: QMenu, window: "MainWindow") -> None:
    menu.addAction("&Manual", QKeySequence.StandardKey.HelpContents, lambda: show_manual(window))
    menu.addAction("How to &cite", lambda: show_manual(window, "citing"))
    menu.addAction("&About KAOS", lambda: show_message(window, "About KAOS", _ABOUT))
