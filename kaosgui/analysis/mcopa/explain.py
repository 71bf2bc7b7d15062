"""Why mCOPA did or did not call a feature in a sample."""

import numpy as np

from kaosgui.analysis.mcopa.calls import Calls
from kaosgui.analysis.mcopa.fences import DOWN, SIGNS, UP
from kaosgui.analysis.steps import Lift, Step


def explain(calls: Calls, feature: int, sample: int) -> list[Step]:
    """The steps in order, towards the nearer fence. The first that failed is the one that stopped it."""
    steps, z = calls.z.first_steps(feature, sample)
    if np.isnan(z):
        return steps
    tails, fold = calls.tails, calls.parameters.min_fold
    fences = tails.fences.fence[feature]
    side = UP if z >= fences.mean() else DOWN
    past, which = ("above", "upper") if side == UP else ("below", "lower")
    is_past = bool(SIGNS[side] * (z - fences[side]) > 0)
    normals = int(tails.fences.normals[feature, side])
    steps += [
        Step("Robust z", f"{z:.2f}", f"{past} the {which} fence, {fences[side]:.2f}", is_past),
        Step(f"Normals {past} the fence", f"{normals:,}", "none", normals == 0),
    ]
    if fold is not None and tails.candidates[feature, side]:
        percentile = (tails.parameters.upper_percentile, tails.parameters.lower_percentile)[side]
        in_normals = abs(tails.normals[feature, side])
        needed = f"above {fold * in_normals:.2f} ({fold:g} × the normals' {in_normals:.2f})"
        steps.append(
            Step(
                f"Fold rule: the tumours' |z| at percentile {percentile:g}",
                f"{abs(tails.tumours[feature, side]):.2f}",
                "a value in some normal" if np.isnan(in_normals) else needed,
                bool(calls.called[feature, side]),
                Lift("Switch the rule off", {"min_fold": None}),
            )
        )
    return steps
