"""An unexpected exception is logged and shown, and the window carries on."""

import logging
import platform
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox

from kaosgui import __version__
from kaosgui.errors import KaosError, without_passwords
from kaosgui.files import user_folder
from kaosgui.gui.common import dialogs


def report_exception(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """For `sys.excepthook`."""
    window = QApplication.activeWindow()
    if isinstance(error, KaosError):
        dialogs.show_error(window, str(error))
        return
    details = f"kaosgui {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
    details += without_passwords("".join(traceback.format_exception(kind, error, trace)))
    message = "Something went wrong inside the program. The details below will help to mend it."
    with suppress(OSError, KaosError):
        path = user_folder() / "kaosgui.log"
        log = RotatingFileHandler(path, maxBytes=1 << 20, backupCount=1, encoding="utf-8")
        log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.handle(logging.makeLogRecord({"msg": details}))
        log.close()
        message += f"\n\nThey are also in {path}."
    # A fault in a repaint would otherwise open a box a frame.
    if not isinstance(QApplication.activeModalWidget(), QMessageBox):
        dialogs.show_error(window, message, details)
