"""The tumours and normals that the criteria choose."""

from msgspec import structs

from kaosgui.analysis.contrast import Classes, Contrast
from kaosgui.dataset import Samples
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
