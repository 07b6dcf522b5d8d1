"""Pictures are named by their content, so that a text which shows one changes with it."""

import base64
import hashlib
import re
from collections.abc import Callable

SCHEME = "picture"
DATA_URI = re.compile(r"data:[\w.+-]{1,40}/[\w.+-]{1,40};base64,([A-Za-z0-9+/=]++)")
Pictures = Callable[[str], bytes | None]
"""It gives the picture at an address, if there is one."""

_SVG = "image/svg+xml"
_STARTS = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
    "image/avif": rb"(?s)....ftypavif",
    "image/bmp": rb"(?s)BM....\0\0\0\0",
    _SVG: rb"(?:\xef\xbb\xbf)?(?:\s*+<[?!][^>]*+>)*+\s*+<svg\b",
}


def no_pictures(address: str) -> None:
    return None


def address_of(picture: bytes) -> str:
    return f"{SCHEME}:{hashlib.sha256(picture).hexdigest()[:16]}"


def media_type(picture: bytes) -> str | None:
    """None for what no browser shows."""
    return next((kind for kind, start in _STARTS.items() if re.match(start, picture[:2000])), None)


def data_uri(picture: bytes) -> str | None:
    if (kind := media_type(picture)) == _SVG:
        from py_svg_hush import filter_svg

        # An <img> runs no script, but a reader can open the picture in a tab of its own.
        try:
            picture = filter_svg(picture, {"image": ["png", "jpeg", "gif"]})
        except ValueError:
            return None
    return kind and f"data:{kind};base64,{base64.b64encode(picture).decode()}"
