import threading

import pytest
from PySide6.QtWidgets import QWidget

from kaosgui.errors import KaosError
from kaosgui.gui.common.jobs import Job
from tests.gui.driving import dismiss_message, settle


@pytest.fixture
def job(qtbot):
    owner = QWidget()
    qtbot.addWidget(owner)
    yield Job(owner)


def until_cancelled(progress):
    while True:
        progress(0.5)
        threading.Event().wait(0.001)


def test_work_runs_in_a_worker_and_its_result_arrives_in_the_gui_thread(job, qtbot):
    threads = []
    job.start(
        lambda _: threading.current_thread(),
        lambda worker: threads.extend([worker, threading.current_thread()]),
    )
    settle(qtbot)
    assert threads[0] is not threads[1] is threading.main_thread()


def test_a_new_start_cancels_the_last_and_only_its_result_arrives(job, qtbot):
    results = []
    job.start(until_cancelled, results.append)
    for number in range(3):
        job.start(lambda _, number=number: number, results.append)
    settle(qtbot)
    assert results == [2]


def test_work_with_the_same_key_is_left_to_finish(job, qtbot):
    go, finished = threading.Event(), []
    job.start(
        lambda progress: (go.wait(), progress(1), finished.append("first")), finished.append, key="scan"
    )
    job.start(lambda _: "second", finished.append, key="scan")
    go.set()
    settle(qtbot)
    assert finished == ["first", "second"]


def test_cancelling_drops_the_result(job, qtbot):
    results = []
    job.start(lambda _: "done", results.append)
    with qtbot.waitSignal(job.cancelled):
        job.cancel()
    assert results == []


def test_bad_input_shows_as_a_message(job, qtbot):
    def refuse(progress):
        raise KaosError("Line 3 is ragged.")

    job.start(refuse, print)
    assert dismiss_message(qtbot) == "Line 3 is ragged."
