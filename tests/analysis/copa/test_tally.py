import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaosgui.analysis.copa import tally
from kaosgui.analysis.copa.outliers import pack
from kaosgui.progress import silent


@given(
    genes=st.integers(0, 200),
    tumours=st.integers(1, 150),
    density=st.sampled_from([0.01, 0.1, 0.6]),
    overlap=st.sampled_from([0, 1, 2, 3, 4, 7, 20, 100_000]),
    batch=st.sampled_from([64, 1 << 19]),
)
def test_the_tally_equals_a_count_of_every_pair(genes, tumours, density, overlap, batch):
    marks = np.random.default_rng(genes).random((genes, tumours)) < density
    marks = marks[marks.any(axis=1)]
    marks = marks[np.argsort(-marks.sum(axis=1))]
    counts = marks.sum(axis=1)
    a, b = np.nonzero(np.triu(marks.astype(int) @ marks.T <= overlap, 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "_BYTES_AT_A_TIME", batch)
        found = tally.pairs_by_score(pack(marks), counts, overlap, silent)
    assert found.tolist() == np.bincount(counts[a] + counts[b], minlength=len(found)).tolist()
