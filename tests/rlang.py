"""Independent answers from R."""

import io
import os
import shutil
import subprocess

import pandas as pd
import pytest


def rscript(*arguments):
    if not shutil.which("Rscript") and not os.environ.get("CI"):
        pytest.skip("R is not installed")
    return subprocess.run(["Rscript", *map(str, arguments)], capture_output=True, text=True, check=True)


def read_calls(text):
    return pd.read_csv(io.StringIO(text), sep="\t", dtype={"gene": str, "sample": str}, keep_default_na=False)


def assert_same_calls(ours, theirs):
    """Row for row, in every column that R gives."""
    assert len(theirs) > 0
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_dtype=False, rtol=0, atol=1e-9)
