"""What stands in for a table or a workspace that has nothing to show: why, and a way on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from kaosgui.gui.common.dialogs import plain_caption, plain_label

Offer = tuple[str, Callable[[], object]]  # A button's caption, and what it does.


class EmptyState(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._button = QPushButton()
        self._button.clicked.connect(self._accept)
        self._offer: Offer | None = None
        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 8, 40, 8)
        layout.setSpacing(12)
        layout.addStretch()
        layout.addWidget(self.message)
        layout.addWidget(self._button, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.say("")

    def say(self, message: str, offer: Offer | None = None) -> None:
        self._offer = offer
        self.message.setText(message)
        self._button.setText(plain_caption(offer[0]) if offer else "")
        self._button.setVisible(offer is not None)

    def _accept(self) -> None:
        if self._offer:
            self._offer[1]()
