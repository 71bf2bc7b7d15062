"""The tumours and normals that the criteria choose, and their robust z."""

from collections.abc import Hashable, Sequence

import numpy as np
from msgspec import structs

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.analysis.preparation import Preparation, prepare
from kaosgui.analysis.robust_z import RobustZ, robust_z
from kaosgui.arrays import Bools, Ints
from kaosgui.dataset import Dataset, Samples, find
from kaosgui.errors import counted, some
from kaosgui.progress import Progress, part, silent
from kaosgui.table import Coded, Column
from kaosgui.workflows.criteria import Criteria
from kaosgui.workflows.datasets import free_name
from kaosgui.workflows.normals import find_normals
from kaosgui.workflows.session import Session

MOST_EXPLAINED = 5  # Features of a gene that was asked for, and is not listed.
_MOST_SUBTYPES = 30
_ID_SHARE = 0.8  # A column with more labels than this for each labelled sample names the samples.
_FEW_NORMALS = 5


def classes_in_force(samples: Samples, classes: Classes) -> Classes:
    """What the user left unset is guessed from the annotation."""
    if classes.class_column and classes.normals:
        return classes
    column = classes.class_column
    normals = find_normals(Samples(samples.names, {column: samples.column(column)}) if column else samples)
    if normals is None:
        return classes
    return structs.replace(classes, class_column=normals.column, normals=classes.normals or normals.labels)


def are_normals(samples: Samples, classes: Classes) -> Bools:
    classes = classes_in_force(samples, classes)
    if not classes.class_column:
        return np.zeros(len(samples), bool)
    normals = {label.casefold() for label in classes.normals}
    return np.array([label.casefold() in normals for label in samples.column(classes.class_column)])


def class_columns(samples: Samples) -> list[str]:
    """The columns that sort samples into classes, and do not give nearly each a label of its own."""

    def is_id(labels: list[str]) -> bool:
        return len(set(labels)) > max(_ID_SHARE * len(labels), 2)

    return [name for name, labels in samples.annotation.items() if not is_id(labels[labels != ""].tolist())]


def guess_subtype_column(dataset: Dataset) -> str:
    """One named like a subtype; or else one with a few labels, the grouping first."""
    annotation, columns = dataset.samples.annotation, class_columns(dataset.samples)
    columns.sort(key=lambda column: column != dataset.group_by)
    with_few = (column for column in columns if 2 < len(set(annotation[column])) <= _MOST_SUBTYPES)
    return next(filter(_is_named_subtype, columns), None) or next(with_few, "")


def _is_named_subtype(column: str) -> bool:
    return "subtype" in column.casefold()


def subtype_column_in_force(dataset: Dataset, criteria: Criteria) -> str:
    chosen = criteria.call_view.subtype_column
    return (
        find(chosen, dataset.samples.annotation, "annotation column")
        if chosen
        else guess_subtype_column(dataset)
    )


def guess_label_column(dataset: Dataset, classes: Classes) -> str:
    """The subtypes; or else the grouping, unless that only tells tumours from normals."""
    guess, grouping = guess_subtype_column(dataset), dataset.group_by
    if _is_named_subtype(guess) or grouping in ("", classes_in_force(dataset.samples, classes).class_column):
        return guess or grouping
    return grouping


def label_column_in_force(dataset: Dataset, criteria: Criteria) -> str:
    """The column that scores the clusters. It is blank where there is none."""
    chosen = criteria.subtype_view.labels
    if chosen is None:
        return guess_label_column(dataset, criteria.classes)
    return chosen and find(chosen, dataset.samples.annotation, "annotation column")


def contrast(session: Session, criteria: Criteria) -> Contrast:
    samples = session.dataset.samples
    classes = classes_in_force(samples, criteria.classes)
    return Contrast.choose(samples, classes, session.cohort(criteria).included)


def contrast_key(criteria: Criteria) -> Hashable:
    """The grouping is left out: it changes no value."""
    return structs.replace(criteria.cohort, group_by=None), criteria.classes


def z_key(criteria: Criteria) -> Hashable:
    return contrast_key(criteria), criteria.gaps


def preparation(session: Session, criteria: Criteria, progress: Progress = silent) -> Preparation:
    """Of the tumours and normals, whether or not `fill_missing` is on."""
    dataset = session.cohort(criteria).dataset
    return session.stage(
        "preparation",
        contrast_key(criteria),
        lambda: prepare(dataset, contrast(session, criteria).samples, progress),
        progress,
    )


def z_scores(session: Session, criteria: Criteria, progress: Progress = silent) -> RobustZ:
    def compute() -> RobustZ:
        dataset, chosen = session.cohort(criteria).dataset, contrast(session, criteria)
        if not criteria.gaps.fill_missing:
            return robust_z(dataset, chosen, progress)
        prepared = preparation(session, criteria, part(progress, 0, 0.7))
        return robust_z(dataset, chosen, part(progress, 0.7, 1), prepared)

    return session.stage("robust z", z_key(criteria), compute, progress, keep=2)


def contrast_notes(z: RobustZ, criteria: Criteria) -> list[str]:
    """Who was compared, and what was done about gaps and flat features."""
    classes = classes_in_force(z.dataset.samples, criteria.classes)
    tumours, normals = len(z.contrast.cases), len(z.contrast.controls)
    notes = [
        f"{counted(tumours, 'tumour')} against {counted(normals, 'normal')} "
        f"({classes.class_column}: {some(classes.normals)})."
    ]
    if normals < _FEW_NORMALS:
        notes.append("So few normals rule out little: expect outliers that are not specific to tumours.")
    if z.preparation:
        notes.append(z.preparation.report)
    elif z.missing:
        notes.append(f"Left out of every statistic: {counted(z.missing, 'missing value')}.")
    if flat := int(z.floored.sum()):
        notes.append(f"Given the typical scale, as constant or nearly so: {counted(flat, 'feature')}.")
    return notes


def annotated(
    columns: dict[str, Column], samples: Samples, names: Sequence[str], rows: Ints
) -> dict[str, Column]:
    """The columns, and after them these annotation columns of each row's sample."""
    columns = dict(columns)
    for name in names:
        columns[free_name(name, columns)] = Coded(samples.column(name), rows)
    return columns


def named_features(session: Session, criteria: Criteria, genes: str) -> tuple[Ints | None, list[str]]:
    """The features of the genes that were typed, or None if none was; and notes on aliases."""
    if not genes.strip():
        return None, []
    return session.cohort(criteria).features(genes, criteria.genes.exact_symbols)
