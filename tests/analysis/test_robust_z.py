import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.analysis.fdr import benjamini_hochberg
from kaosgui.errors import KaosError
from tests.analysis.cohorts import heavy_tailed, plain_z, two_classes, z_of
from tests.support import make_dataset


@given(st.integers(0, 10_000), st.sampled_from([0, 0.15]))
def test_z_and_its_percentiles_follow_the_definition(seed, missing):
    matrix = heavy_tailed(seed, 20, 17, missing)
    matrix[0] = 3
    matrix[1] *= 1e-4
    z, expected = z_of(two_classes(matrix, 6)), plain_z(matrix)
    np.testing.assert_allclose(z.read(np.arange(20)), expected, atol=1e-12)
    assert z.floored[:2].all()
    for percentile, found in z.percentiles.items():
        np.testing.assert_allclose(found, np.nanpercentile(expected, percentile, axis=1), atol=1e-9)
        assert (np.diff(found[z.ranking(percentile)]) <= 0).all()


def test_a_gene_with_no_value_is_not_ranked():
    matrix = heavy_tailed(0, 5, 10)
    matrix[2] = np.nan
    assert sorted(z_of(two_classes(matrix, 3)).ranking(90)) == [0, 1, 3, 4]


def test_only_constant_genes_are_explained():
    with pytest.raises(KaosError, match="No feature varies"):
        z_of(two_classes(np.ones((4, 8)), 3))


def test_cases_are_the_other_labelled_samples_unless_chosen():
    samples = make_dataset(np.zeros((1, 5)), kind=["a", "Normal", "", "b", "a"]).samples
    assert Contrast.choose(samples, Classes("kind", ("normal",))).samples.tolist() == [0, 3, 4, 1]
    assert Contrast.choose(samples, Classes("kind", ("b",), ("a",))).samples.tolist() == [0, 4, 3]
    with pytest.raises(KaosError, match="both a tumour and a normal"):
        Contrast.choose(samples, Classes("kind", ("a",), ("a",)))
    with pytest.raises(KaosError, match="No tumour"):
        Contrast.choose(samples, Classes("kind", ("a", "b", "Normal")))


@given(st.lists(st.floats(0, 1) | st.just(1.0), min_size=1, max_size=30))
def test_fdr_equals_scipy(p):
    adjusted = benjamini_hochberg(np.array([*p, np.nan]))
    np.testing.assert_allclose(adjusted[:-1], false_discovery_control(p), atol=1e-300)
    assert np.isnan(adjusted[-1])
