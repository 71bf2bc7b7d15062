import numpy as np
import pytest

from kaosgui.transforms import Scale, apply, linear

X = np.array([[-50.0, 0, 3, 1000, np.nan]])
SIZES = np.array([1e3, 1e4, 1e5, 1e6, 1e7])


@pytest.mark.parametrize(
    ("transform", "softening", "expected"),
    [
        ("none", 0, X),
        ("log2", 0, np.log2(X.clip(0) + 1)),
        ("log2", 20, np.log2((X + np.sqrt(X**2 + 20**2)) / 2)),
        ("log2-cpm", 0, np.log2(X.clip(0) / SIZES * 1e6 + 1)),
        ("relog", 0, np.log2(2**X + 1)),
    ],
)
def test_each_transform_equals_its_formula(transform, softening, expected):
    stored = X.copy()
    np.testing.assert_allclose(apply(transform, stored, Scale(SIZES, softening, False)), expected, atol=1e-12)
    np.testing.assert_array_equal(stored, X)


def test_the_log_of_zero_relogs_to_zero_and_other_infinities_are_missing():
    values, scale = np.array([[-np.inf, np.inf]]), Scale(SIZES, 0, True)
    np.testing.assert_array_equal(apply("relog", values, scale), [[0, np.nan]])
    np.testing.assert_array_equal(apply("none", values, scale), [[np.nan, np.nan]])


@pytest.mark.parametrize("softening", [0, 20])
def test_linear_undoes_log2(softening):
    scale = Scale(SIZES, softening, False)
    assert linear("log2", apply("log2", np.array([[37.0]]), scale).item(), scale) == pytest.approx(37)
