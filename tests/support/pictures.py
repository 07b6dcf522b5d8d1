"""Pictures for notebooks, and the ways in which a notebook holds one."""

import base64
import io
import random

from PIL import Image


def png(colour="red", size=(60, 40)):
    return _saved(Image.new("RGB", size, colour), "PNG")


def photograph(megabytes, seed=0):
    """Noise, which does not compress."""
    side = int((megabytes * 2**20 / 3) ** 0.5)
    noise = random.Random(seed).randbytes(3 * side * side)
    return _saved(Image.frombytes("RGB", (side, side), noise), "PNG", compress_level=0)


def _saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def encoded(picture):
    return base64.b64encode(picture).decode()


def inline(picture, kind="image/png"):
    """As Colab pastes it."""
    return f"![image.png](data:{kind};base64,{encoded(picture)})"


def attach(cell, picture, name="image.png"):
    """As JupyterLab pastes it."""
    cell["source"] += f"\n![{name}](attachment:{name.replace(' ', '%20')})"
    cell["attachments"] = {name: {"image/png": encoded(picture)}}


def display_data(data):
    return {"output_type": "display_data", "metadata": {}, "data": data}
