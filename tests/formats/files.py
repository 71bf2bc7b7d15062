"""Small files for the readers' tests."""

import numpy as np

from kaosgui.formats.options import ImportOptions
from kaosgui.formats.reading import read_dataset

CLEAN = "gene,KM12,HCC78,A549\nALK,1.5,2.25,0\nROS1,4,,6.125\nNTRK1,7.5,8,-9\n"
VALUES = [[1.5, 2.25, 0], [4, np.nan, 6.125], [7.5, 8, -9]]


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, matrix, samples=None, features=None, **options):
    """The dataset of files with these contents."""
    return read_dataset(
        saved(folder / "matrix.txt", matrix),
        ImportOptions(
            samples=samples and saved(folder / "samples.txt", samples),
            features=features and saved(folder / "features.txt", features),
            **options,
        ),
    )


def stored(dataset):
    return np.vstack([block.values for block in dataset.values.blocks()])


def assert_clean(dataset):
    """That it holds what CLEAN does."""
    assert list(dataset.features.ids) == ["ALK", "ROS1", "NTRK1"]
    assert list(dataset.samples.names) == ["KM12", "HCC78", "A549"]
    np.testing.assert_array_equal(stored(dataset), VALUES)


def matrix_of(samples, genes=("ALK", "ROS1")):
    rows = ([gene, *(f"{row}.{at}5" for at in range(len(samples)))] for row, gene in enumerate(genes))
    return "".join("\t".join(row) + "\n" for row in [["gene", *samples], *rows])
