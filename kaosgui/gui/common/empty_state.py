"""What stands in for a table or a workspace that has nothing to show: why, and a way on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from kaosgui.gui.common.buttons import Offer, OfferButton
from kaosgui.gui.common.labels import plain_label


class EmptyState(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._button = OfferButton()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(40, 8, 40, 8)
        layout.setSpacing(12)
        layout.addStretch()
        layout.addWidget(self.message)
        layout.addWidget(self._button, alignment=Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.say("")

    def say(self, message: str, offer: Offer | None = None) -> None:
        self.message.setText(message)
        self._button.show_offer(offer)
