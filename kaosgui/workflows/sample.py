"""One sample's outliers, up and down, against its tissue and the cohort; and each sample's count of them."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kaosgui import genes
from kaosgui.analysis.kaos.parameters import SMALL_GROUP, Direction, ValueFilters
from kaosgui.analysis.kaos.scan import Candidates
from kaosgui.analysis.kaos.select import Passed, apply_value_filters
from kaosgui.analysis.sample.quality import RULE, Burden, burden
from kaosgui.arrays import Bools, Ints, texts
from kaosgui.errors import KaosError, counted
from kaosgui.figures.kaos.gene import gene_figure
from kaosgui.figures.kaos.quality import burden_figure
from kaosgui.figures.spec import Figure, Pick
from kaosgui.progress import Progress, part, silent
from kaosgui.table import Coded, Table
from kaosgui.workflows.cohort import Cohort
from kaosgui.workflows.criteria import Criteria
from kaosgui.workflows.hits import Hit
from kaosgui.workflows.listing import Listing
from kaosgui.workflows.outlier_figures import headline
from kaosgui.workflows.outliers import gene_set_features, scanned
from kaosgui.workflows.session import Session

DIRECTIONS: tuple[Direction, ...] = ("up", "down")
YES = texts(["", "yes"])  # A column in which the few rows that are stand out.


@dataclass(frozen=True, eq=False)
class _Calls:
    """What passed one search."""

    passed: Passed

    @cached_property
    def sample(self) -> Ints:
        return self.passed.candidates.sample[self.passed.rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleListing(Listing):
    sample: int
    cautions: list[str]
    features: Ints  # For each row, as are the next two.
    down: Bools
    in_tissue: Bools  # Otherwise it is an outlier of the whole cohort only.
    session: Session
    criteria: Criteria

    def hit(self, row: int) -> Hit:
        """The row, with the criteria of a search that finds it."""
        criteria = self.criteria.changed(direction=DIRECTIONS[int(self.down[row])])
        if not self.in_tissue[row]:
            criteria = as_one_group(criteria)
        return Hit(self.session.cohort(criteria), criteria, int(self.features[row]), self.sample)


def as_one_group(criteria: Criteria) -> Criteria:
    return criteria.changed(group_by="", tissue=(), reference_tissue="")


def scans_key(criteria: Criteria) -> Hashable:
    return criteria.cohort, criteria.reset("direction").detection


def kinase_features(session: Session, criteria: Criteria) -> Bools:
    def mark() -> Bools:
        marks = np.zeros(len(session.dataset.features), bool)
        marks[session.cohort(criteria).gene_index.match(genes.kinases(), exact).rows] = True
        return marks

    exact = criteria.genes.exact_symbols
    return session.stage("kinases", exact, mark, keep=2)


def sample_outliers(session: Session, criteria: Criteria, progress: Progress = silent) -> SampleListing:
    """Kinases first; then outliers of the tissue before those of the cohort alone; then by distance."""
    cohort, against = session.cohort(criteria), criteria.sample_view.against
    dataset, grouped = cohort.dataset, bool(cohort.dataset.group_by)
    asked = criteria.sample_view.subject.strip() or criteria.view.sample.strip()
    sample = dataset.samples.position(asked) if asked else None
    if sample is not None and not cohort.included[sample]:
        raise KaosError(
            f"{dataset.samples.names[sample]} is left out by the sample filter or the exclusions."
        )
    in_tissue = _calls(session, criteria, part(progress, 0, 0.5 if grouped else 1))
    in_cohort = _calls(session, as_one_group(criteria), part(progress, 0.5, 1)) if grouped else in_tissue
    notes = list(gene_set_features(session, criteria)[1])
    if sample is None:
        sample = _striking_sample(session, criteria, progress)
        notes.append("No sample was named, so this is the one whose kinase, or gene, stands out most.")

    own, whole = _of_sample(in_tissue, sample), _of_sample(in_cohort, sample)
    keys = {"tissue": own["key"], "cohort": whole["key"]}.get(against)
    keys = np.union1d(own["key"], whole["key"]) if keys is None else keys
    own, whole = _at_keys(own, keys), _at_keys(whole, keys)
    is_own, is_whole = ~np.isnan(own["median"]), ~np.isnan(whole["median"])
    # Asked for the cohort's outliers, the plots and stars are the cohort's too.
    by_tissue = is_own & (against != "cohort" or not grouped)
    features, down = keys >> 1, keys & 1
    kinase = kinase_features(session, criteria)[features]
    distance = np.where(by_tissue, own["whisker_distance"], whole["whisker_distance"])
    order = np.lexsort((-distance, ~by_tissue, ~kinase))
    group = int(cohort.groups.of_sample[sample])
    everywhere = np.zeros(len(keys), np.int8)
    table = Table(
        {
            "gene": Coded(dataset.features.genes, features),
            "sample": Coded(texts([dataset.samples.names[sample]]), everywhere),
            "tissue": Coded(texts([cohort.groups.names[group] if group >= 0 else ""]), everywhere),
            "kinase": Coded(YES, kinase.astype(np.int8)),
            "direction": Coded(texts(DIRECTIONS), down),
            "against": Coded(texts(["", "tissue", "cohort", "both"]), is_own * grouped + 2 * is_whole),
            "expression": np.where(is_own, own["expression"], whole["expression"]),
            **{name: own[name] for name in ("median", "whisker_distance", "gene_outliers")},
            **{f"cohort_{name}": whole[name] for name in ("median", "whisker_distance", "gene_outliers")},
            "feature": Coded(dataset.features.names, features),
        }
    ).take(order)
    hidden = ["sample", "tissue"] + ["feature"] * (not dataset.features.are_named_apart)
    if not grouped:
        hidden += ["against", *(name for name in table.columns if name.startswith("cohort_"))]
    name = dataset.samples.names[sample]
    place = f" ({cohort.groups.names[group]})" if grouped and group >= 0 else ""
    summary = f"{name}{place}: {len(keys) - down.sum():,} up and {down.sum():,} down"
    summary += f", {kinase.sum():,} of them in kinases"
    if grouped and against == "either":
        summary += f"; {is_own.sum():,} against its tissue and {is_whole.sum():,} against the cohort"
    cautions = _cautions(cohort, criteria, _burden(session, criteria, progress), sample)
    listing = SampleListing(
        table,
        summary,
        [*cautions, *notes],
        " ".join([f"{name} has no outlier that passes the filters.", *cautions]),
        figure=lambda row, _: _explained(listing.hit(row)),
        keys=keys[order],
        hidden=hidden,
        sample=sample,
        cautions=cautions,
        features=features[order],
        down=down[order].astype(bool),
        in_tissue=by_tissue[order],
        session=session,
        criteria=criteria,
    )
    return listing


def sample_quality(session: Session, criteria: Criteria, progress: Progress = silent) -> Listing:
    """The samples with most outliers within their tissue first. Its keys are the samples' positions."""
    cohort, counts = session.cohort(criteria), _burden(session, criteria, progress)
    samples = np.flatnonzero(counts.judged)
    samples = samples[np.argsort(-counts.total[samples], kind="stable")]
    groups = cohort.groups.of_sample[samples]
    table = Table(
        {
            "sample": Coded(cohort.dataset.samples.names, samples),
            "tissue": Coded(cohort.groups.names, groups),
            "outliers": counts.total[samples],
            "up": counts.up[samples],
            "down": counts.down[samples],
            "too_many": Coded(YES, counts.too_many[samples].astype(np.int8)),
            "group_size": cohort.groups.sizes[groups],
        }
    )
    notes = [
        f"A sample has far too many outliers if it has {RULE}.",
        *gene_set_features(session, criteria)[1],
    ]
    if unjudged := int(np.count_nonzero(cohort.included)) - len(samples):
        notes.append(f"Not listed, with no label or in too small a tissue: {counted(unjudged, 'sample')}.")

    def row_of(pick: Pick) -> int | None:
        return int(np.argmax(samples == pick.key))

    return Listing(
        table,
        f"{counts.too_many.sum():,} of {counted(len(samples), 'sample')} with far too many outliers: over "
        f"{counts.limit:,.10g}, where the median is {counts.median:,.10g}",
        notes,
        f"No tissue has {criteria.detection.min_group_size} samples.",
        lambda row, _: burden_figure(cohort.dataset, cohort.groups, counts, int(samples[row]), lambda: table),
        row_of,
        keys=samples,
    )


def _scans(session: Session, criteria: Criteria, progress: Progress) -> list[Candidates]:
    def both_ways() -> list[Candidates]:
        return [
            scanned(session, criteria.changed(direction=direction), part(progress, at / 2, (at + 1) / 2))
            for at, direction in enumerate(DIRECTIONS)
        ]

    return session.stage("scans both ways", scans_key(criteria), both_ways, progress, keep=2)


def _calls(session: Session, criteria: Criteria, progress: Progress) -> list[_Calls]:
    """Up, then down."""
    features = gene_set_features(session, criteria)[0]
    scans = _scans(session, criteria, progress)
    return session.stage(
        "calls both ways",
        (scans_key(criteria), criteria.genes, criteria.values),
        lambda: [_Calls(apply_value_filters(scan, criteria.values, features)) for scan in scans],
        keep=2,
    )


def _judged(cohort: Cohort, criteria: Criteria) -> Bools:
    large = cohort.groups.sizes >= criteria.detection.min_group_size
    return (cohort.groups.of_sample >= 0) & large[cohort.groups.of_sample]


def _burden(session: Session, criteria: Criteria, progress: Progress) -> Burden:
    up, down = _calls(session, criteria, progress)
    judged = _judged(session.cohort(criteria), criteria)
    key = scans_key(criteria), criteria.genes, criteria.values
    return session.stage("burden", key, lambda: burden(up.sample, down.sample, judged))


def _striking_sample(session: Session, criteria: Criteria, progress: Progress) -> int:
    """The sound sample with the furthest kinase. No filter has a say, so it stays as they move."""

    def choose() -> int:
        cohort, scans = session.cohort(criteria), _scans(session, criteria, progress)
        up, down = (_Calls(apply_value_filters(scan, ValueFilters())) for scan in scans)
        sound = ~burden(up.sample, down.sample, _judged(cohort, criteria)).too_many[up.sample]
        kinase = kinase_features(session, criteria)[up.passed.feature]
        for wanted in (sound & kinase, sound):
            if wanted.any():
                return int(up.sample[wanted][np.argmax(up.passed.distance[wanted])])
        return int(cohort.groups.order[0])

    return session.stage("striking sample", (scans_key(criteria), criteria.genes.exact_symbols), choose)


def _of_sample(both_ways: list[_Calls], sample: int) -> dict[str, NDArray[Any]]:
    """A key is twice the feature, plus 1 going down."""
    parts = []
    for down, calls in enumerate(both_ways):
        entries = np.flatnonzero(calls.sample == sample)
        candidates, rows = calls.passed.candidates, calls.passed.rows[entries]
        parts.append(
            {
                "key": 2 * candidates.feature[rows].astype(np.int64) + down,
                "gene_outliers": calls.passed.gene_outliers[entries],
                **{
                    name: getattr(candidates, name)[rows]
                    for name in ("expression", "median", "whisker_distance")
                },
            }
        )
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}


def _at_keys(columns: dict[str, NDArray[Any]], keys: Ints) -> dict[str, NDArray[Any]]:
    """With NaN where a key has no row."""
    _, wanted, rows = np.intersect1d(keys, columns["key"], return_indices=True)
    spread = {name: np.full(len(keys), np.nan) for name in columns}
    for name, column in columns.items():
        spread[name][wanted] = column[rows]
    return spread


def _cautions(cohort: Cohort, criteria: Criteria, counts: Burden, sample: int) -> list[str]:
    name, group = cohort.dataset.samples.names[sample], cohort.groups.of_sample[sample]
    if group < 0:
        return [f"{name} has no {cohort.dataset.group_by} label, so only the whole cohort can judge it."]
    peers = f"{cohort.groups.names[group]} has only {counted(int(cohort.groups.sizes[group]), 'sample')}"
    if not counts.judged[sample]:
        return [f"The group {peers}: too few to have outliers."]
    cautions = []
    if counts.too_many[sample]:
        cautions.append(
            f"{name} has far too many outliers: {counts.total[sample]:,} in its tissue, where the median is "
            f"{counts.median:,.10g}. It may be poor, mislabelled, or another kind of cell."
        )
    if cohort.groups.sizes[group] < SMALL_GROUP:
        cautions.append(f"The group {peers}, so noise alone gives many outliers.")
    return cautions


def _explained(hit: Hit) -> Figure:
    profile = hit.profile()
    figure = gene_figure(profile, hit.group, hit.sample)
    return replace(figure, title=headline(profile, hit.group, hit.sample).removesuffix("."))
