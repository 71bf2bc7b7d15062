"""A synthetic cohort whose subtypes are known."""

import numpy as np

from kaosgui.store import Database
from tests.support import make_dataset

SUBTYPES = np.repeat(["basal", "luminal", "rare", "claudin", "normal"], [11, 9, 2, 8, 12])
MARKERS = {"basal": range(12), "luminal": range(12, 24), "claudin": range(24, 36)}


def planted_matrix(seed=0):
    """Of 80 genes, 12 are raised in each large subtype. Shuffled, so that no order is right by luck."""
    random = np.random.default_rng(seed)
    subtypes = random.permutation(np.r_[SUBTYPES, ["other"] * 16])
    matrix = random.uniform(6.5, 7.5, (80, len(subtypes)))
    for subtype, genes in MARKERS.items():
        matrix[np.ix_(genes, subtypes == subtype)] += 6
    matrix[36:42, subtypes == "other"] += 6
    matrix[42:48, subtypes == "normal"] += 6
    return matrix, subtypes


def planted(seed=0, name="planted", **options):
    matrix, subtypes = planted_matrix(seed)
    kind = np.where(subtypes == "normal", "normal", "tumour")
    return make_dataset(matrix, name=name, kind=kind, subtype=subtypes, batch=["one"] * len(kind), **options)


def planted_database(path):
    """Two cohorts with columns of different names, and one without normals."""
    matrix, subtypes = planted_matrix(1)
    arm = np.where(subtypes == "normal", "sham", "treated")
    tumours = subtypes != "normal"
    with Database(path) as database:
        database.add(planted(name="first"))
        database.add(make_dataset(matrix, name="second", arm=arm, histology=subtypes))
        database.add(make_dataset(matrix[:, tumours], name="without normals", tissue=subtypes[tumours]))
    return path
