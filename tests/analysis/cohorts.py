"""Tumour and normal cohorts for tests."""

import numpy as np
import pandas as pd

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.analysis.robust_z import robust_z
from kaosgui.files import bundled
from tests.support import make_dataset, real_dataset


def two_classes(matrix, normals, **more):
    """The last `normals` columns are the normals."""
    tumours = np.shape(matrix)[1] - normals
    return make_dataset(matrix, **{"class": ["tumour"] * tumours + ["normal"] * normals}, **more)


def z_of(dataset, column="class", normal="normal", **options):
    return robust_z(dataset, Contrast.choose(dataset.samples, Classes(column, (normal,))), **options)


def real_z(name):
    return z_of(real_dataset(name), *(("tissue", "T_cell_ALL") if name == "all" else ()))


def heavy_tailed(seed, genes, samples, missing=0.0):
    random = np.random.default_rng(seed)
    matrix = random.standard_t(2, (genes, samples))
    matrix[random.random(matrix.shape) < missing] = np.nan
    return matrix


def plain_z(matrix):
    """Step 1 of COPA, as it is defined."""
    centred = matrix - np.nanmedian(matrix, axis=1, keepdims=True)
    scale = 1.4826 * np.nanmedian(np.abs(centred), axis=1, keepdims=True)
    typical = np.median(scale[scale > 0])
    return centred / np.where(scale < typical / 20, typical, scale)


def example_tumours():
    matrix = pd.read_csv(bundled("sample_db/tumours.tsv.gz"), sep="\t", index_col=0)
    samples = pd.read_csv(bundled("sample_db/tumours.samples.tsv"), sep="\t")
    return make_dataset(matrix, genes=matrix.index, samples=samples.pop("sample"), **samples)
