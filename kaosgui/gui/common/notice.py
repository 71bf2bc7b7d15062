"""A strip that tells the user something without stopping them."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from kaosgui.gui.common.dialogs import plain_caption, plain_label
from kaosgui.gui.common.empty_state import Offer
from kaosgui.gui.common.labels import tool_button


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.message = plain_label(wrap=True)
        self._offer: Offer | None = None
        self._dismissed = ""
        self._button = QPushButton()
        self._button.clicked.connect(self._accept)
        dismiss = tool_button("close", "Dismiss")
        dismiss.clicked.connect(self._dismiss)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 4, 6, 4)
        layout.addWidget(self.message, 1)
        layout.addWidget(self._button)
        layout.addWidget(dismiss)
        self.hide()

    def say(self, message: str, offer: Offer | None = None) -> None:
        """An offer that the user dismissed stays away while it is merely repeated."""
        self._offer = offer
        self.message.setText(message)
        self._button.setText(plain_caption(offer[0]) if offer else "")
        self._button.setVisible(offer is not None)
        self.setVisible(bool(message) and not (offer and message == self._dismissed))

    def _accept(self) -> None:
        if self._offer:
            self._offer[1]()

    def _dismiss(self) -> None:
        self._dismissed = self.message.text()
        self.hide()
