"""Words in the window: names of controls, headings, hints, and labels that shorten to fit."""

from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from kaosgui.gui.common.dialogs import plain_label, plain_tip
from kaosgui.gui.common.icons import icon

Widget = TypeVar("Widget", bound=QWidget)


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """The widget, with the name that a screen reader says."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def tool_button(icon_name: str, name: str, tip: str = "") -> QToolButton:
    button = named(QToolButton(autoRaise=True), name, tip or name)
    button.setIcon(icon(icon_name))
    return button


def styled_label(role: str, text: str = "", wrap: bool = False) -> QLabel:
    """`role` is one that the theme styles: heading, hint or badge."""
    label = plain_label(text, wrap)
    label.setProperty("role", role)
    return label


class ElidedLabel(QLabel):
    """Never widens the window. Its tooltip has the whole text."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
