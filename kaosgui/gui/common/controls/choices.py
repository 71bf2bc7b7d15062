"""Criteria with a few possible values."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox

from kaosgui.gui.common.controls.base import Control, fill
from kaosgui.gui.common.labels import named
from kaosgui.workflows.cohort import Cohort


class SwitchControl(Control):
    def build(self) -> None:
        self.box = named(QCheckBox(self.criterion.title), self.criterion.title)
        self.box.toggled.connect(self.commit)
        self.grid.addWidget(self.box, 0, 0, 1, 2)

    def show_value(self, value: bool, cohort: Cohort) -> None:
        self.box.setChecked(value)


class ChoiceControl(Control):
    """Captions come from the declaration's `extra["captions"]`, or else from the values."""

    def build(self) -> None:
        self.combo = QComboBox()
        self.combo.activated.connect(self._picked)
        self.place(self.combo)

    def show_value(self, value: Any, cohort: Cohort) -> None:
        captions = self.criterion.extra.get("captions", {})
        fill(self.combo, {c: captions.get(c, str(c).capitalize()) for c in self.criterion.choices}, value)

    def _picked(self) -> None:
        self.commit(self.combo.currentData())


class ColumnControl(ChoiceControl):
    """The grouping: an annotation column, or none."""

    def show_value(self, value: Any, cohort: Cohort) -> None:
        columns = {name: name for name in cohort.dataset.samples.annotation}
        fill(self.combo, {"": "One group"} | columns, cohort.dataset.group_by)
