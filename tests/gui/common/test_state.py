from dataclasses import replace

import numpy as np

from kaosgui.store import Database
from tests.gui.driving import choose, settle
from tests.support import make_dataset


def test_a_chosen_transform_gives_way_when_the_datasets_own_changes(start_window, qtbot, tmp_path):
    counts = make_dataset(np.random.default_rng(0).poisson(200, (5, 12)))
    with Database(tmp_path / "own.db") as database:
        database.add(replace(counts, transform="log2-cpm"))
    window = start_window(tmp_path / "own.db")
    state = window.state
    choose(window.header.transform, "log2: TPM, FPKM, linear")

    state.database.update("test", excluded=["S0"])
    state.open_dataset()
    settle(qtbot)
    assert state.cohort.dataset.transform == "log2"

    state.database.add(make_dataset(np.log2(counts.values.matrix)), replace=True)
    state.open_dataset()
    settle(qtbot)
    assert state.cohort.dataset.transform == "none"
