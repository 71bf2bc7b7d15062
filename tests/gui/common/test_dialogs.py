import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QInputDialog, QLabel, QWidget

from kaosgui.gui.common import dialogs
from tests.gui.driving import when_shown
from tests.support import ODD_NAMES


@pytest.mark.parametrize("name", [*ODD_NAMES, "head & neck", "R&D"])
def test_a_question_shows_a_name_as_it_is_written(qtbot, name):
    qtbot.addWidget(parent := QWidget())
    shown = []

    def read(dialog):
        dialog.grab()
        shown.append(dialog.findChild(QLabel).findChild(QTextDocument).toPlainText())
        dialog.reject()

    when_shown(QInputDialog, read)
    assert dialogs.ask_text(parent, "Rename", f"A new name for '{name}'") is None
    assert shown == [f"A new name for '{name}'"]
