import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.mariadb"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def kaos_home(tmp_path_factory, monkeypatch):
    """No test sees or changes the user's own database and settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KAOS_HOME", str(home))
    return home
