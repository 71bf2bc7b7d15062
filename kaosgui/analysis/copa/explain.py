"""Why a sample does or does not count towards a gene's COPA pairs."""

import numpy as np

from kaosgui.analysis.copa.pairs import Pairs
from kaosgui.analysis.copa.parameters import MAX_TOP
from kaosgui.analysis.steps import Lift, Step


def explain(pairs: Pairs, feature: int, sample: int) -> list[Step]:
    """The steps in order. The first that failed is the one that stopped it."""
    outliers, filters = pairs.outliers, pairs.filters
    steps, z = outliers.z.first_steps(feature, sample)
    if np.isnan(z):
        return steps
    cutoff, least = outliers.parameters.cutoff, pairs.kept.least
    marks = outliers.marks(np.array([feature]))[0]
    tumours, normals = (int(side.sum()) for side in np.split(marks, [len(outliers.z.contrast.cases)]))
    steps += [
        Step("Robust z", f"{z:.2f}", f"above {cutoff:g}", z > cutoff),
        Step(
            "Outlying normals",
            f"{normals:,}",
            f"at most {filters.max_normals:,}",
            normals <= filters.max_normals,
            Lift(f"Allow {normals:,}", {"max_normals": normals}),
        ),
        Step(
            "Outlying tumours",
            f"{tumours:,}",
            f"at least {least:,}",
            tumours >= least,
            Lift("Lift the count quantile", {"count_quantile": 0}) if tumours else None,
        ),
    ]
    if feature in pairs.kept.features:
        partners = len(pairs.partners(np.array([feature]), MAX_TOP))
        steps.append(Step("Partner genes", f"{partners:,}", "at least 1", partners > 0))
    return steps
