"""Writing a TIFF without stalling other threads."""

import io
from itertools import accumulate

from PIL import Image
from PIL import TiffImagePlugin as Tags

_STRIP_PIXELS = 200_000


def tiff_bytes(picture: Image.Image, dpi: float) -> bytes:
    """Pillow holds the interpreter's lock for a whole LZW picture, so it is given a strip at a time."""
    width, height = picture.size
    rows = max(1, _STRIP_PIXELS // width)
    strips = []
    for top in range(0, height, rows):
        written = io.BytesIO()
        strip = picture.crop((0, top, width, min(top + rows, height)))
        strip.save(
            written, "tiff", compression="tiff_lzw", dpi=(dpi, dpi), tiffinfo={Tags.ROWSPERSTRIP: rows}
        )
        tags = Tags.TiffImageFile(io.BytesIO(written.getvalue())).tag_v2
        (start,), (length,) = tags[Tags.STRIPOFFSETS], tags[Tags.STRIPBYTECOUNTS]
        strips.append(written.getvalue()[start : start + length])
    whole = Tags.ImageFileDirectory_v2()
    whole.update(tags)
    whole[Tags.IMAGELENGTH] = height
    whole[Tags.STRIPBYTECOUNTS] = tuple(map(len, strips))
    # Pillow counts these from the end of the tags.
    whole[Tags.STRIPOFFSETS] = tuple(accumulate(map(len, strips[:-1]), initial=0))
    head = io.BytesIO()
    whole.save(head)
    return b"".join([head.getvalue(), *strips])
