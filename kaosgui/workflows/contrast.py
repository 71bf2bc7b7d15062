"""The tumours and normals that the criteria choose, and their robust z."""

from collections.abc import Hashable

from msgspec import structs

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.analysis.preparation import Preparation, prepare
from kaosgui.analysis.robust_z import RobustZ, robust_z
from kaosgui.dataset import Samples
from kaosgui.progress import Progress, part, silent
from kaosgui.workflows.criteria import Criteria
from kaosgui.workflows.normals import find_normals
from kaosgui.workflows.session import Session


def classes_in_force(samples: Samples, classes: Classes) -> Classes:
    """What the user left unset is guessed from the annotation."""
    if classes.class_column and classes.normals:
        return classes
    column = classes.class_column
    normals = find_normals(Samples(samples.names, {column: samples.column(column)}) if column else samples)
    if normals is None:
        return classes
    return structs.replace(classes, class_column=normals.column, normals=classes.normals or normals.labels)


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
