"""A workbook's sheets as tab-separated text, so that the one table reader serves them too."""

from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from kaosgui.errors import KaosError

# A workbook cannot be streamed: it is held whole.
MAX_UNPACKED = 1 << 30
_BREAKS = str.maketrans("\t\r\n", "   ")


def sheets_as_text(path: Path, unpacked_size: int) -> dict[str, str]:
    """Each visible sheet that holds something. Line numbers are the sheet's row numbers."""
    if unpacked_size > MAX_UNPACKED:
        raise KaosError(f"{path.name} unpacks past the limit of 1 GB for a workbook. Save the sheet as CSV.")
    sheets = {}
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.start is not None:
                sheets[about.name] = "".join("\t".join(map(_text, row)) + "\n" for row in sheet.iter_rows())
    except CalamineError as error:
        raise KaosError(f"{path.name} cannot be read as a workbook: {error}.") from error
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    text = str(cell).translate(_BREAKS)
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
