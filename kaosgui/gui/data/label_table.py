"""A table of text in which the user can retype one column and tick rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from kaosgui.gui.common.labels import named, plain_tip
from kaosgui.gui.common.table_model import Index

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def plain_view(name: str, model: QAbstractTableModel) -> QTableView:
    view = named(QTableView(showGrid=False, wordWrap=False), name)
    view.setTabKeyNavigation(False)
    view.setModel(model)
    model.setParent(view)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 7)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    # A header that follows the selection takes seconds over a long table.
    view.horizontalHeader().setSelectionModel(QItemSelectionModel(model, view))
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    return view


class LabelModel(QAbstractTableModel):
    """It reports each edit, and shows only what it is then given."""

    retyped = Signal(int, str)
    ticked = Signal(int, bool)

    def __init__(self, blank: str = "(no label)") -> None:
        super().__init__()
        self._blank = blank
        self._titles: list[str] = []
        self._columns: list[Sequence[str]] = []
        self._editable: int | None = None
        self._ticks: Sequence[bool] | None = None
        self._is_locked = False

    def show(
        self,
        columns: Mapping[str, Sequence[str]],
        editable: int | None,
        ticks: Sequence[bool] | None = None,
        locked: bool = False,
    ) -> None:
        # A reset would scroll back to the top.
        keeps_shape = list(map(len, columns.values())) == list(map(len, self._columns))
        if not keeps_shape:
            self.beginResetModel()
        self._titles, self._columns = list(columns), list(columns.values())
        self._editable, self._ticks, self._is_locked = editable, ticks, locked
        if not keeps_shape:
            self.endResetModel()
        elif self.rowCount():
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(columns) - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns[0]) if self._columns and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._titles[section] if is_title else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        text = self._columns[index.column()][index.row()]
        if role == _Role.CheckStateRole and self._ticks is not None and index.column() == 0:
            return Qt.CheckState.Checked if self._ticks[index.row()] else Qt.CheckState.Unchecked
        if role == _Role.DisplayRole:
            return text or self._blank
        return text if role == _Role.EditRole else plain_tip(text) if role == _Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if not self._is_locked and index.column() == self._editable:
            flags |= Qt.ItemFlag.ItemIsEditable
        if not self._is_locked and index.column() == 0 and self._ticks is not None:
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if role == _Role.CheckStateRole:
            self.ticked.emit(index.row(), Qt.CheckState(value) == Qt.CheckState.Checked)
        else:
            self.retyped.emit(index.row(), value)
        return True


def label_view(name: str, model: LabelModel) -> QTableView:
    view = plain_view(name, model)
    view.setAlternatingRowColors(True)
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    return view


def selected_rows(view: QTableView) -> list[int]:
    parts = view.selectionModel().selection().toList()
    return sorted({at for part in parts for at in range(part.top(), part.bottom() + 1)})
