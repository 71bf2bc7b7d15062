import gc
import threading

import pytest
from PySide6.QtCore import QEvent

from kaosgui.gui.common.jobs import runner


@pytest.fixture(autouse=True)
def no_leaked_threads(qapp):
    """As in the program, only the GUI thread collects garbage; and every worker is joined."""
    before = set(threading.enumerate())
    gc.disable()
    yield
    runner().shut_down()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert [thread for thread in threading.enumerate() if thread not in before and not thread.daemon] == []
