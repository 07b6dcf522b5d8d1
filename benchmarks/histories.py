"""Check many random histories of an assignment against a model: python histories.py [COUNT]

A failure prints its history, and the command that finds the shortest such history.
"""

import random
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.term.machine import live

from biograde.autograder.parallel import cores

BATCH = 100


def batch(size, seed, shrink):
    try:
        return live(size, seed, shrink=shrink)
    except Exception:
        traceback.print_exc()
        print(f"To see it again: python benchmarks/histories.py {size} {seed}", file=sys.stderr)
        return Counter(faults=1)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    first = int(sys.argv[2]) if sys.argv[2:] else random.randrange(10**9)
    sizes = [min(BATCH, count - done) for done in range(0, count, BATCH)]
    # Shortening a history takes minutes, so it is done only when one batch is run again.
    shrinks = [len(sizes) == 1] * len(sizes)
    start, tally = time.monotonic(), Counter()
    with ProcessPoolExecutor(cores()) as pool:
        for counted in pool.map(batch, sizes, range(first, first + len(sizes)), shrinks):
            tally += counted
            print(f"{tally['histories']:,} histories", end="\r", file=sys.stderr)
    print(
        f"{tally['histories']:,} histories from seed {first}, with {tally['steps']:,} steps, "
        f"{tally['holds']:,} holds and {tally['undos']:,} undos: {tally['faults']} faults, "
        f"in {time.monotonic() - start:.0f} s on {cores()} cores."
    )
    sys.exit(bool(tally["faults"]))
