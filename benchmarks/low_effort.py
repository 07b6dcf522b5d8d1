"""What low effort earns through real grading: python low_effort.py [ASSIGNMENT or PROBLEM ...]"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import low_effort

for name in sys.argv[1:] or ["ps3", "motifs", "markers", "coin_em", "hmm", "additive_tree"]:
    with tempfile.TemporaryDirectory() as folder:
        points = low_effort.graded(Path(folder, "course"), name)
    alone, helped = (low_effort.share(name, points, libraries=each) for each in (False, True))
    print(f"{name}: {alone:.1%} of the points; {helped:.1%} with library routines")
    for part, (earned, strategy) in low_effort.best(points, libraries=True).items():
        print(f"  {part:24} {earned:5.2f}  {strategy}")
