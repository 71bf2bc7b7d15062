"""Starring and exporting, as a user does."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QPlainTextEdit, QPushButton

from kaosgui.gui.plots.export_dialog import ExportDialog
from tests.gui.driving import choose, click, named, pick_file, settle, when_shown


def open_tab(qtbot, tabs, name):
    (at,) = [at for at in range(tabs.count()) if tabs.tabText(at) == name]
    click(tabs, tabs.tabRect(at).center())
    settle(qtbot)


def click_star(qtbot, table, place):
    side = table.view.verticalHeader()
    click(side.viewport(), QPoint(side.width() // 2, side.sectionViewportPosition(place) + 8))
    settle(qtbot)


def answer_note(text):
    def act(dialog):
        QTest.keyClicks(dialog.findChild(QPlainTextEdit), text)
        dialog.accept()

    when_shown(QInputDialog, act)


def export(qtbot, workspace, caption):
    menu = named(workspace, "Export", QPushButton).menu()
    menu.aboutToShow.emit()
    (action,) = [action for action in menu.actions() if action.text() == f"{caption}…"]
    action.trigger()
    settle(qtbot)


def exported_view(qtbot, workspace, folder):
    """The text of the view's table as TSV, and of its figure as SVG."""

    def save(dialog):
        choose(dialog.format, "SVG")
        pick_file(folder / "view.svg")
        click(dialog.save_button)
        settle(qtbot)

    pick_file(folder / "view.tsv")
    export(qtbot, workspace, "Table")
    when_shown(ExportDialog, save)
    export(qtbot, workspace, "This figure")
    return [(folder / name).read_text(encoding="utf-8") for name in ("view.tsv", "view.svg")]
