"""mCOPA's figures: a feature with its fences, the profile, a sample's outliers, and how many share one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from kaosgui.analysis.mcopa.calls import Calls
from kaosgui.analysis.mcopa.fences import DOWN, SIDE_NAMES, SIGNS, UP, Cells
from kaosgui.analysis.robust_z import RobustZ
from kaosgui.arrays import Bools, Floats, Ints, Texts, factorize, texts
from kaosgui.errors import counted
from kaosgui.figures.colors import PALETTE, group_color
from kaosgui.figures.contrast import (
    CLASS_LEGEND,
    NORMAL,
    TUMOUR,
    Z_DEFINED,
    FeatureValues,
    cell_edges,
    source,
)
from kaosgui.figures.kaos.panels import swarm
from kaosgui.figures.spec import (
    Axis,
    Bars,
    Categories,
    Figure,
    HeatMap,
    Labels,
    Layer,
    LegendEntry,
    Panel,
    Points,
    Rule,
    empty,
)
from kaosgui.table import Coded, Table

_SIDE_COLORS = texts(SIDE_NAMES)  # The theme has a colour of each name.
_SIDE_LEGEND = (LegendEntry("Up", "up"), LegendEntry("Down", "down"))
_FENCES = "The fences are the tumours' Q3 + 1.5 × IQR and Q1 − 1.5 × IQR."
_MOST_NAMES = 6
_MOST_TUMOURS_APART = 1500


def feature_figure(
    calls: Calls, feature: int, side: int, subtypes: Texts, sample: int | None = None
) -> Figure:
    """Normals, tumours and fences. `subtypes` has a label for each sample of the dataset."""
    values, fences = FeatureValues(calls.z, feature), calls.tails.fences
    fence = fences.fence[feature]
    past = np.array([values.z > fence[UP], values.z < fence[DOWN]]) & values.is_tumour & ~values.filled
    past[1 - side] &= calls.called[feature, 1 - side]
    bars = values.ordered_bars(list(zip(past, SIDE_NAMES, strict=True)), _fence_rules(fence), "")
    points = _by_subtype(values, past, subtypes, sample, fences.on_data_scale(feature))
    points = replace(points, y=Axis(f"Expression, {calls.z.dataset.unit}", zoom=True))
    entries = [entry for entry, mask in zip(_SIDE_LEGEND, past, strict=True) if mask.any()]
    entries += [LegendEntry("Filled in", "muted", "cross")] * bool(values.filled.any())

    def numbers() -> Table:
        called = (past * (SIGNS * calls.called[feature])[:, None]).sum(axis=0)
        upper, lower = np.repeat(fence[:, None], len(called), axis=1)
        more = {"expression": values.expression, "z": values.z, "call": called, "filled": values.filled}
        return Table(values.sample_columns() | more | {"upper_fence": upper, "lower_fence": lower})

    figure = Figure(
        [points, replace(bars, column=1, title="All samples in order", level=False)],
        title=f"{values.gene} is {SIDE_NAMES[side]} in {int(past[side].sum()):,} of "
        f"{counted(int(values.is_tumour.sum()), 'tumour')}{_fold_clause(calls, feature, side)}",
        caption=f"{source(calls.z)} {Z_DEFINED} {_FENCES}",
        widths=(1.3, 1),
        legend=[*CLASS_LEGEND, *entries],
        stacks=True,
        data=numbers,
    )
    alone = partial(replace, figure, widths=(1,))
    variants = {"Points alone": partial(alone, panels=[points]), "Bars alone": partial(alone, panels=[bars])}
    return replace(figure, variants=variants)


def _fold_clause(calls: Calls, feature: int, side: int) -> str:
    if not calls.removed[feature, side]:
        return ""
    fold = calls.tails.fold[feature, side]
    return f", but its fold is {fold:.2g} and the rule needs over {calls.parameters.min_fold:g}"


def _fence_rules(fence: Floats) -> list[Layer]:
    return [Rule(float(fence[UP]), "Upper fence"), Rule(float(fence[DOWN]), "Lower fence")]


def _by_subtype(
    values: FeatureValues, past: Bools, subtypes: Texts, sample: int | None, fence: Floats
) -> Panel:
    tumours = int(values.is_tumour.sum())
    labels, codes = factorize(subtypes[values.samples[:tumours]])
    groups = np.r_[codes + 1, np.zeros(len(values.samples) - tumours, int)]
    names = ["Normals", *(label or ("Other tumours" if len(labels) > 1 else "Tumours") for label in labels)]
    measured = np.flatnonzero(~np.isnan(values.z))
    columns = measured[np.lexsort((values.z[measured], groups[measured]))]
    y = values.expression[columns]
    x = groups[columns] + 0.33 * swarm(y, groups[columns])
    kind = (values.is_tumour + np.array([1, 2]) @ past)[columns]
    colors = texts([NORMAL, TUMOUR, *SIDE_NAMES])
    filled, selected = values.filled[columns], values.samples[columns] == sample
    plain, outlying = (kind < 2) & ~filled, kind >= 2
    named = np.flatnonzero(outlying & ~selected)
    named = named[np.argsort(-np.abs(values.z[columns[named]]))][:_MOST_NAMES]
    size = 1.0 if len(columns) <= 300 else 0.7

    def points(shown: Bools, scale: float, opacity: float) -> Points:
        color = Coded(colors, kind[shown])
        return Points(
            x[shown],
            y[shown],
            size=size * scale,
            color=color,
            opacity=opacity,
            **values.keyed(columns[shown]),
        )

    return Panel(
        [
            *_fence_rules(fence),
            points(plain, 1, 0.75),
            Points(x[filled], y[filled], "cross", size, color="muted", **values.keyed(columns[filled])),
            points(outlying, 1.2, 1),
            Points(x[selected], y[selected], "ring", size + 1.2),
            Labels(x[selected], y[selected], values.names[columns[selected]], strong=True),
            Labels(x[named], y[named], values.names[columns[named]], color="muted"),
        ],
        x=Axis(categories=Categories(names, weights=np.bincount(groups).astype(float)), zoom=True),
        title=values.label,
    )


def profile_figure(
    z: RobustZ,
    profile: Ints,
    features: Ints,
    samples: Ints,
    subtypes: Texts,
    title: str,
    data: Callable[[], Table],
) -> Figure:
    """`profile` is these features x these samples, which come subtype by subtype. A click picks a "cell"."""
    dataset = z.dataset
    names = dataset.samples.names[samples]
    labels, codes = factorize(subtypes[samples])

    def describe(key: int) -> str:
        row, column = divmod(key, len(samples))
        call = ("no call", "up", "down")[profile[row, column]]
        label = labels[codes[column]]
        sample = f"{names[column]} ({label})" if label else names[column]
        return f"{dataset.features.label(features[row])}\n{sample}: {call}"

    if len(samples) <= _MOST_TUMOURS_APART:
        # As 0, 1 and 2, so that a lone call shows wherever cells share a pixel.
        cells = HeatMap((profile % 3).astype(np.float32), ("faint", *SIDE_NAMES), kind="cell", hover=describe)
    else:
        # Here nearly every pixel would hold some call, so it shows their mean.
        cells = HeatMap(profile.astype(np.float32), ("down", "faint", "up"), (-1, 1), "", "cell", describe)
    across = Axis(categories=Categories(names), link="tumours", zoom=True)
    genes = Axis(categories=Categories(dataset.features.genes[features]), zoom=True)
    figure = Figure(
        [Panel([cells, cell_edges(*profile.shape)], across, genes)],
        title=title,
        caption=f"{source(z)} A row is a feature and a column a tumour. {_FENCES}",
        legend=[entry for entry, call in zip(_SIDE_LEGEND, SIGNS, strict=True) if (profile == call).any()],
        data=data,
    )
    if len(labels) < 2:
        return figure
    colors = [group_color(at) if label else "faint" for at, label in enumerate(labels)]
    if len(labels) > len(PALETTE):
        # Colours repeat, so each run of tumours is named in place.
        sizes = np.bincount(codes).astype(float)
        runs = Categories(labels, np.cumsum(sizes) - sizes / 2 - 0.5, sizes, colors=colors, widths=sizes)
        return replace(figure, panels=[replace(figure.panels[0], x=replace(across, categories=runs))])
    track = Panel(
        [HeatMap(codes[None].astype(float), colors, hover=lambda column: labels[codes[column]])],
        Axis(link="tumours", hidden=True, zoom=True),
        Axis(hidden=True),
        legend=[LegendEntry(label, color) for label, color in zip(labels, colors, strict=True) if label],
    )
    return replace(figure, panels=[track, replace(figure.panels[0], row=1)], heights=(1, 24), gap=0.3)


def sample_figure(z: RobustZ, cells: Cells, sample: int) -> Figure:
    """A bar for each of the sample's calls."""
    features, name = z.dataset.features, z.dataset.samples.names[sample]
    cells = cells.take(cells.sample == sample)
    if not len(cells):
        return empty(f"{name} has no outlier with these settings.")
    cells = cells.take(np.argsort(-cells.z, kind="stable"))
    genes, down = features.genes[cells.feature], int(cells.side.sum())
    bars = Bars(
        np.arange(len(cells), dtype=float),
        cells.z,
        color=Coded(_SIDE_COLORS, cells.side),
        keys=cells.feature,
        hover=lambda feature: (
            f"{features.label(feature)}\nRobust z {cells.z[cells.feature == feature][0]:.2f}"
        ),
    )
    across = Axis(
        range=(-0.6, max(len(cells), 12) - 0.4),
        categories=Categories(genes, weights=np.abs(cells.z)),
        zoom=True,
    )
    return Figure(
        [Panel([bars], across, Axis("Robust z"))],
        title=f"{name}: {len(cells) - down:,} up and {down:,} down",
        caption=f"{source(z)} Each bar is a feature in which this tumour is an outlier. {Z_DEFINED}",
        legend=_SIDE_LEGEND,
        data=lambda: Table(
            {"gene": genes, "feature": features.names[cells.feature], "call": cells.call, "z": cells.z}
        ),
    )


def sharing_figure(z: RobustZ, shared: Ints, scope: str, table: Table) -> Figure:
    """The mCOPA paper's Figure 3. `shared` has a row for 1, 2, 3 and so on tumours."""
    at = np.arange(1.0, len(shared) + 1)

    def describe(row: int) -> str:
        return f"In {counted(row + 1, 'tumour')}: {shared[row, UP]:,} up, {shared[row, DOWN]:,} down"

    layers = [
        Bars(at + shift, heights.astype(float), width=0.4, color=color, kind="row", hover=describe)
        for heights, shift, color in zip(shared.T, (-0.2, 0.2), SIDE_NAMES, strict=True)
    ]
    across = Axis("Tumours that share the outlier", (0.4, len(shared) + 0.6), whole=True, zoom=True)
    return Figure(
        [Panel(layers, across, Axis("Features", whole=True), legend=_SIDE_LEGEND)],
        title=f"{shared[0].sum() / shared.sum():.0%} of the outliers are in just one tumour",
        caption=f"{source(z)} The outliers are counted in {scope}.",
        data=lambda: table,
    )
