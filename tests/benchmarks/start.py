"""Run `kaosgui`, and print the clock as the window is first painted and as its table is. Then quit."""

import json
import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from kaosgui.gui import app
from kaosgui.gui.common.jobs import runner

clock = {}


class Window(app.MainWindow):
    def paintEvent(self, event):
        if not clock:
            clock["start: window"] = time.time()
            timer = QTimer(self, interval=2)
            timer.timeout.connect(self.look)
            timer.start()

    def look(self):
        if self.state.session and not runner().runs and self.workspace.result and len(clock) == 1:
            self.repaint()
            clock["start: results"] = time.time()
            self.close()
            QApplication.quit()


if __name__ == "__main__":
    app.MainWindow = Window
    app.main(sys.argv[1:])
    print(json.dumps(clock))
