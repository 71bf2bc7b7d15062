"""Any file that holds a table, as text: plain, compressed, or a sheet of a workbook."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

from kaosgui.errors import KaosError
from kaosgui.files import explained

# Small enough that no step on a piece keeps the window's thread waiting.
PIECE = 1 << 21
MAX_LINE = 1 << 26
MAX_CELL_LINES = 100

_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_NOT_TABLES = {
    b"<!doctype html": "is a web page, not data. The download probably failed: fetch it in a browser",
    b"<html": "is a web page, not data. The download probably failed: fetch it in a browser",
    b"<?xml": "is an XML page, not a table. If it is a download, that probably failed",
    b"version https://git-lfs": "is a Git LFS pointer, not the data. Download the file that it stands for",
    b"%pdf": "is a PDF document, not a table",
    b"sqlite format": "is a database, not a table",
}


class Piece(NamedTuple):
    text: str  # Whole lines, each ending in "\n" but perhaps the last.
    line: int  # The number of the first.
    done: float  # The share of the file read so far.


@dataclass(frozen=True)
class Source:
    """Text that can be read again from its start."""

    path: Path
    part: str = ""  # A sheet, or a file in an archive.
    sheet_text: str | None = None

    @property
    def name(self) -> str:
        return f"{self.path.name} ({self.part})" if self.part else self.path.name

    def pieces(self) -> Iterator[Piece]:
        line = 1
        with _reading(self.path), ExitStack() as stack:
            stream: IO[str]
            if self.sheet_text is None:
                file: IO[Any] = stack.enter_context(self.path.open("rb"))
                size = self.path.stat().st_size
                stream = stack.enter_context(self._decoded(self._unpacked(file, stack)))
            else:
                file = stream = io.StringIO(self.sheet_text)
                size = len(self.sheet_text)
            while text := stream.read(PIECE):
                text += self._rest_of_row(stream, text)
                yield Piece(text, line, min(1, file.tell() / size))
                line += text.count("\n")

    def _rest_of_row(self, stream: IO[str], text: str) -> str:
        rest = ""
        quotes = text.count('"') if '"' in text else 0
        for _ in range(MAX_CELL_LINES):
            rest += stream.readline(MAX_LINE - len(rest))
            if len(rest) >= MAX_LINE:
                raise KaosError(f"{self.name} has a line longer than the limit of {MAX_LINE >> 20} MB.")
            if (quotes + rest.count('"')) % 2 == 0:
                break
        return rest

    def _unpacked(self, file: IO[bytes], stack: ExitStack) -> IO[bytes]:
        if self.part:
            file = stack.enter_context(zipfile.ZipFile(file).open(self.part))
        magic = file.read(8)
        file.seek(0)
        unpack = next((unpack for start, unpack in _PACKED.items() if magic.startswith(start)), None)
        return stack.enter_context(unpack(file)) if unpack else file

    def _decoded(self, file: IO[bytes]) -> IO[str]:
        from charset_normalizer import from_bytes

        start = file.read(PIECE)
        file.seek(0)
        for magic, fault in _NOT_TABLES.items():
            if start[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith(magic):
                raise KaosError(f"{self.name} {fault}.")
        if start[257:263] in (b"ustar\0", b"ustar "):
            raise KaosError(f"{self.name} is a tar archive. Unpack it, and import what it holds.")
        whole_letters = start.rstrip(bytes(range(128, 256))) if len(start) == PIECE else start
        found = from_bytes(whole_letters, threshold=9, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if found is None or str(found).count("\0", 0, 1000) > 3:
            raise KaosError(f"{self.name} is not text that can be read. Save it as CSV (UTF-8) or xlsx.")
        return io.TextIOWrapper(file, found.encoding.replace("utf_8", "utf_8_sig"))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    with explained(f"read {path}"):
        try:
            yield
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise KaosError(f"{path.name} is cut short or damaged. Download or copy it again.") from error
        except UnicodeError as error:
            raise KaosError(f"{path.name} mixes text encodings. Save it as CSV (UTF-8).") from error
        except RuntimeError as error:  # How zipfile refuses a password or a rare kind of compression.
            raise KaosError(f"Cannot unpack {path.name}: {error}.") from error


def magic_of(path: Path) -> bytes:
    with _reading(path), path.open("rb") as file:
        if not file.seekable():
            raise KaosError(f"{path} is a pipe. Save what it gives to a file, and import that.")
        return file.read(8)


def sources_in(path: Path) -> list[Source]:
    """The file itself, or each of its sheets or packed files."""
    magic = magic_of(path)
    members = []
    if magic.startswith(b"PK\x03\x04"):
        with _reading(path), zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    elif not magic.startswith(b"\xd0\xcf\x11\xe0"):  # Excel's older format.
        return [Source(path)]
    names = [member.filename for member in members]
    if members and not {"[Content_Types].xml", "mimetype"} & set(names):
        kept = [name for name in names if not name.endswith(("/", ".DS_Store")) and "__MACOSX" not in name]
        found = [Source(path, name) for name in kept]
    else:
        from kaosgui.formats.workbooks import sheets_as_text

        sheets = sheets_as_text(path, sum(member.file_size for member in members))
        found = [Source(path, name, text) for name, text in sheets.items()]
    if not found:
        raise KaosError(f"{path.name} is empty.")
    return found
