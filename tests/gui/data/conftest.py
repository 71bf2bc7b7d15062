import numpy as np
import pytest

from kaosgui.store import Database
from tests.support import make_dataset


@pytest.fixture
def window(start_window):
    """On the user's own database, which holds one dataset."""
    with Database() as database:
        values = np.random.default_rng(0).normal(5, 1, (20, 6))
        database.add(make_dataset(values, tissue=["lung", "lung", "NSCLC", "skin", "skin", "<b>x</b>"]))
    return start_window(database.location)
