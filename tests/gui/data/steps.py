"""Steps that the tests of the data dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QInputDialog,
    QMessageBox,
)

from tests.gui.driving import choose, click, drop_files, menu_action, named, settle, when_shown


def front(qtbot):
    """The dialog in front, once all work is done."""
    settle(qtbot)
    settle(qtbot)
    return QApplication.activeModalWidget()


def from_menu(qtbot, window, caption):
    menu_action(window, "File", caption).trigger()
    return front(qtbot)


def press(qtbot, dialog, caption):
    click(named(dialog, caption, QAbstractButton))
    return front(qtbot)


def pick(qtbot, dialog, name, caption):
    choose(named(dialog, name, QComboBox), caption)
    settle(qtbot)


def drop(qtbot, widget, *paths):
    drop_files(widget, *paths)
    return front(qtbot)


def rows(dialog, name):
    model = named(dialog, name, QAbstractItemView).model()
    columns = range(model.columnCount())
    return [tuple(model.index(row, at).data() for at in columns) for row in range(model.rowCount())]


def click_cell(view, row, column=0, modifier=Qt.KeyboardModifier.NoModifier):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, place)


def will_answer(caption):
    when_shown(QMessageBox, lambda box: click(named(box, caption)))


def will_type(text):
    when_shown(QInputDialog, lambda dialog: (dialog.setTextValue(text), dialog.accept()))


def tab_stops(dialog):
    """The name of each control that the Tab key reaches, in order."""
    stops = []
    dialog.focusNextChild()
    while dialog.focusWidget() not in stops:
        stops.append(dialog.focusWidget())
        QTest.keyClick(stops[-1], Qt.Key.Key_Tab)
    return [stop.accessibleName() for stop in stops]
