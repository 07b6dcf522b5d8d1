import gzip

import pytest


@pytest.fixture
def file(tmp_path):
    """Save text or bytes, with gzip if the name asks for it."""

    def saved(content, name="data.txt"):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return saved
