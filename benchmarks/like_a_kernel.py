"""Mark seeded notebooks from a real ipykernel and from the sandbox, and list every difference.

python benchmarks/like_a_kernel.py 1000 [FIRST_SEED]
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.kernel.differential import Comparison
from support.kernel.oracle import open_kernel
from support.portal import Portal
from tqdm import tqdm

from biograde.autograder.course.simulated import simulated_roster
from biograde.autograder.sandbox.runner import open_runner


def main(count: int, first: int = 0) -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_runner(1) as runner,
        open_kernel(Path(folder, "kernel")) as kernel,
    ):
        portal = Portal(Path(folder, "course"), roster=simulated_roster(20))
        comparison, differing = Comparison(portal.assignment, kernel, runner), 0
        for seed in tqdm(range(first, first + count), mininterval=5):
            if found := comparison.differences(seed):
                differing += 1
                print(*found, sep="\n", flush=True)
    print(
        f"{differing} of {count} notebooks differ. They held {comparison.full_marks} answers with "
        f"full marks and {comparison.lesser_marks} with less."
    )
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:] or ["100"])))
