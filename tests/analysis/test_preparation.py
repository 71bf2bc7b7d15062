import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaosgui.analysis import preparation
from kaosgui.analysis.preparation import prepare
from kaosgui.errors import KaosError
from tests.analysis.cohorts import heavy_tailed
from tests.support import make_dataset


def plainly_filled(matrix):
    filled = matrix.copy()
    for row, column in np.argwhere(np.isnan(matrix)):
        apart = np.ma.masked_invalid((matrix - matrix[row]) ** 2).mean(axis=1).filled(np.inf)
        apart[row] = np.inf
        nearest = [other for other in np.argsort(apart)[:10] if np.isfinite(apart[other])]
        donated = matrix[nearest, column]
        filled[row, column] = np.nanmean(donated if np.isfinite(donated).any() else matrix[row])
    return filled


@given(st.integers(0, 10_000), st.integers(5, 30))
def test_features_then_samples_are_dropped_and_the_rest_filled(seed, genes):
    matrix = heavy_tailed(seed, genes, 12, 0.1)
    matrix[0, :6] = matrix[:-1, 11] = np.nan
    before = matrix.copy()
    prepared = prepare(make_dataset(matrix), np.arange(12))
    features = np.flatnonzero(np.isnan(matrix).mean(axis=1) <= 0.4)
    samples = np.flatnonzero(np.isnan(matrix[features]).mean(axis=0) <= 0.4)
    assert prepared.samples.tolist() == samples.tolist()
    assert set(prepared.dropped_features) == set(range(genes)) - set(features)
    left = matrix[np.ix_(features, samples)]
    np.testing.assert_allclose(prepared.dataset.read(features, samples), plainly_filled(left))
    np.testing.assert_array_equal(prepared.filled(features, samples), np.isnan(left))
    np.testing.assert_array_equal(matrix, before)


def test_the_report_names_what_went():
    matrix = heavy_tailed(0, 20, 10)
    assert "nothing was dropped or filled" in prepare(make_dataset(matrix), np.arange(10)).report
    matrix[3, :5] = matrix[:, 9] = matrix[7, 2] = np.nan
    report = prepare(make_dataset(matrix), np.arange(10)).report
    assert "1 feature (G3) and 1 sample (S9)" in report
    assert "Filled 1 value" in report


def test_too_little_or_too_much_is_explained(monkeypatch):
    with pytest.raises(KaosError, match="Every feature lacks"):
        prepare(make_dataset(heavy_tailed(0, 5, 40, 0.9)), np.arange(40))
    monkeypatch.setattr(preparation, "MAX_FILLED", 3)
    with pytest.raises(KaosError, match="too much to fill"):
        prepare(make_dataset(heavy_tailed(0, 20, 20, 0.1)), np.arange(20))
