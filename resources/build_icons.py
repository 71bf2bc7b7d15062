"""Draw icon.png, .ico (Windows) and .icns (macOS) from icon.svg: `python resources/build_icons.py`."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

FOLDER = Path(__file__).parent
LARGEST = 1024


def drawn() -> Image.Image:
    canvas = QImage(LARGEST, LARGEST, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(FOLDER / "icon.svg")).render(painter)
    return Image.frombytes("RGBA", (LARGEST, LARGEST), bytes(canvas.constBits()))


if __name__ == "__main__":
    icon = drawn()
    icon.resize((256, 256), Image.Resampling.LANCZOS).save(FOLDER / "icon.png", optimize=True)
    icon.save(FOLDER / "icon.ico")
    icon.save(FOLDER / "icon.icns")
