"""A strip that tells the user something without stopping them."""

from PySide6.QtWidgets import QFrame, QHBoxLayout

from kaosgui.gui.common.buttons import Offer, OfferButton, tool_button
from kaosgui.gui.common.labels import plain_label


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.message = plain_label(wrap=True)
        self._dismissed = ""
        self._button = OfferButton()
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
        self.message.setText(message)
        self._button.show_offer(offer)
        self.setVisible(bool(message) and not (offer and message == self._dismissed))

    def _dismiss(self) -> None:
        self._dismissed = self.message.text()
        self.hide()
