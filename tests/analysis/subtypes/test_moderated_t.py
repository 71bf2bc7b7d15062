import numpy as np
import pandas as pd
import pytest
from scipy import stats

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.analysis.subtypes.moderated_t import moderated_t
from kaosgui.errors import KaosError
from tests.support import make_dataset, real_dataset, shared

HALVES = Contrast(np.arange(6), np.arange(6, 10))


def noise(genes=300):
    random = np.random.default_rng(0)
    return random.normal(size=(genes, 10)) * random.lognormal(size=(genes, 1))


def test_equals_limma_on_tomlins():
    dataset = real_dataset("tomlins")
    contrast = Contrast.choose(dataset.samples, Classes(class_column="class", normals=("normal",)))
    ours = moderated_t(dataset, contrast)
    limma = pd.read_csv(shared("reference/limma_tomlins.tsv.gz"), sep="\t")
    assert list(limma["feature"]) == list(dataset.features.ids)
    for name, column in {"log_fc": ours.log_fc, "t": ours.t, "p": ours.p, "adj_p": ours.adjusted_p}.items():
        np.testing.assert_allclose(column, limma[name], rtol=1e-7)


def test_recovers_the_prior_that_the_variances_were_drawn_from():
    random = np.random.default_rng(1)
    variances = 0.5 * 6 / random.chisquare(6, (20_000, 1))
    fitted = moderated_t(make_dataset(random.normal(size=(20_000, 10)) * np.sqrt(variances)), HALVES)
    assert (fitted.prior_df, fitted.prior_variance) == pytest.approx((6, 0.5), rel=0.05)
    assert stats.kstest(fitted.p, "uniform").pvalue > 0.01


def test_one_feature_has_students_t():
    values = noise(1)
    ours, student = moderated_t(make_dataset(values), HALVES), stats.ttest_ind(values[0, :6], values[0, 6:])
    assert (ours.t[0], ours.p[0]) == pytest.approx((student.statistic, student.pvalue))


def test_silent_and_missing_features_do_not_spoil_the_others():
    values = noise()
    values[0] = 0
    values[1] = [5] * 6 + [0] * 4
    values[2, 6:] = np.nan
    values[3, [0, 7]] = np.nan
    fitted = moderated_t(make_dataset(values), HALVES)
    assert fitted.p[0] == 1
    assert fitted.adjusted_p[1] < 1e-4
    assert np.flatnonzero(~np.isfinite(fitted.t)).tolist() == [2]
    assert fitted.log_fc[3] == pytest.approx(np.nanmean(values[3, :6]) - np.nanmean(values[3, 6:]))


def test_values_that_never_vary_are_explained():
    with pytest.raises(KaosError, match="values that vary"):
        moderated_t(make_dataset(np.ones((5, 10))), HALVES)
