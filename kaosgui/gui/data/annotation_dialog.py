"""Add the columns of a samples file to a dataset, once the user has seen how they match."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from kaosgui.dataset import Dataset
from kaosgui.errors import KaosError, counted, some
from kaosgui.formats.options import Decisions, ImportOptions
from kaosgui.gui.common.controls.base import fill
from kaosgui.gui.common.layouts import row
from kaosgui.gui.data.fields import choice_box
from kaosgui.gui.data.findings import Findings
from kaosgui.gui.data.task_dialog import TaskDialog
from kaosgui.workflows.data import editing


class AnnotationDialog(TaskDialog):
    annotated = Signal(object)  # The draft.

    def __init__(self, parent: QWidget, dataset: Dataset, path: Path) -> None:
        super().__init__(parent, f"Add {path.name} to {dataset.name}", "Add")
        self._dataset, self._path = dataset, path
        self._draft: Dataset | None = None
        self._decisions = Decisions()
        self._key = choice_box("Annotation key", "The file's column of sample names.")
        self._key.activated.connect(lambda: self._read(self._key.currentData()))
        self._column = choice_box("Column to show")
        self._column.activated.connect(self._show_column)
        self._findings = Findings()
        layout = QVBoxLayout(self.body)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addLayout(row(QLabel("Sample names are in"), self._key, QLabel("  Show"), self._column))
        layout.addWidget(self._findings)
        self.fit(48, 24)
        self._read(None)

    def can_act(self) -> bool:
        return self._column.count() > 0

    def act(self) -> None:
        self.accept()
        self.annotated.emit(self._draft)

    def failed(self, error: KaosError) -> None:
        self._show(None)
        super().failed(error)

    def _read(self, key: str | None) -> None:
        self._draft = None
        decisions = self._decisions = Decisions(ImportOptions(annotation_key=key))
        self.run("Reading", lambda _: editing.annotated(self._dataset, self._path, decisions), self._show)

    def _show(self, draft: Dataset | None) -> None:
        self._draft = draft
        keys = self._decisions.choices.get("annotation_key", ())
        fill(self._key, {key: key for key in keys}, self._decisions.settled.annotation_key)
        self._key.setEnabled(bool(keys))
        columns = editing.changed_columns(self._dataset, draft) if draft else []
        fill(self._column, {name: name for name in columns}, next(iter(columns), None))
        self._show_column()
        self.refresh_action()
        if draft and not columns:
            self.say("The dataset already has all that is in this file.")
        elif draft and (lost := editing.overwritten_columns(self._dataset, draft)):
            self.say(f"This changes labels that are stored in {some(map(repr, lost))}.")

    def _show_column(self) -> None:
        labels = self._draft.samples.annotation.get(self._column.currentData(), ()) if self._draft else ()
        matched = (
            f"{self._decisions.matched or 0:,} of {counted(len(self._dataset.samples), 'sample')} matched"
        )
        self._findings.show_findings(matched, dict(Counter(labels).most_common()), self._decisions.notes)
