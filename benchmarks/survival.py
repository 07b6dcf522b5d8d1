"""500 notebooks, a fifth broken or hostile: graded once, and again through 20 kills."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import hostile, mixed

if __name__ == "__main__":
    for kills in (0, 20):
        with tempfile.TemporaryDirectory() as folder, hostile.canaries(folder) as canaries:
            room, expected = mixed.mixed_class(Path(folder) / "course", 500, canaries)
            mixed.grade_with_kills(room, kills)
            room.grade()
            wrong = [id for id in room.ids if room.verdicts(id) != expected[id]]
            print(f"{kills} kills; wrong verdicts: {wrong}; harm: {canaries.disturbed()}")
            if wrong or canaries.disturbed():
                sys.exit(1)
