"""Runs the `kaosgui` program that it is given, prints as JSON what the window shows, and closes it."""

import json
import runpy
import sys
import threading
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from kaosgui.files import bundled
from kaosgui.gui import help as manual
from kaosgui.gui.common.icons import icon
from kaosgui.gui.common.jobs import runner
from kaosgui.gui.plots.view import FigureView
from kaosgui.gui.window import MainWindow


def settle():
    quiet = 0
    while quiet < 10:
        QApplication.processEvents()
        time.sleep(0.005)
        quiet = 0 if runner().runs else quiet + 1


def look(window):
    settle()
    seen = {
        "files": str(bundled("")),
        "title": window.windowTitle(),
        "rows": window.workspace.table().model.rowCount(),
        "plots": sum(view.isVisible() for view in window.findChildren(FigureView)),
        "icons": [not each.pixmap(16).isNull() for each in (window.windowIcon(), icon("star"))],
    }
    for tab in range(window.header.tabs.count()):
        window.header.tabs.setCurrentIndex(tab)
        settle()
    manual.show_manual(window, "citing")
    seen["manual"] = window.findChild(manual.Manual).page.toPlainText()
    print(json.dumps(seen | {"imported by workers": imported_by_workers}))


def note_import(event, arguments):
    if event == "import" and threading.current_thread() is not threading.main_thread():
        imported_by_workers.append(arguments[0])


def look_and_close():
    # The window's own hook would show a fault in a dialog, and nobody would see it.
    sys.excepthook = sys.__excepthook__
    (window,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow)]
    try:
        look(window)
    finally:
        QApplication.closeAllWindows()


def watched_loop(app):
    QTimer.singleShot(0, look_and_close)
    return event_loop()


imported_by_workers = []
sys.addaudithook(note_import)
event_loop, QApplication.exec = QApplication.exec, watched_loop
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
