"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from biograde import makes
from biograde.assignments.dynamic_programming.alignment.data import original
from biograde.assignments.dynamic_programming.pairs import ScoreRows

Grid = list[list[float]]
given = original()
seq_x, seq_y, short_x, short_y = given.seq_x, given.seq_y, given.short_x, given.short_y
pair_scores, gap_score = given.pair_scores, given.gap_score

# %% global_table
g = -gap_score if makes("gap_subtracted") else gap_score


def needleman_wunsch(x: str, y: str) -> Grid:
    edge = 0 if makes("zero_border") else g
    F = [[edge * (i + j) for j in range(len(y) + 1)] for i in range(len(x) + 1)]
    for i, a in enumerate(x, 1):
        for j, b in enumerate(y, 1):
            F[i][j] = max(F[i - 1][j - 1] + pair_scores[a][b], F[i - 1][j] + g, F[i][j - 1] + g)
    return F


global_table = needleman_wunsch(short_x, short_y)


# %% short_alignment
def trace_back(F: Grid, x: str, y: str) -> tuple[str, str]:
    i, j, top, bottom = len(x), len(y), "", ""
    while i and j:
        if makes("largest_neighbour"):
            ways = [F[i - 1][j - 1], F[i - 1][j], F[i][j - 1]]
        else:
            ways = [
                F[i - 1][j - 1] + pair_scores[x[i - 1]][y[j - 1]],
                F[i - 1][j] + g,
                F[i][j - 1] + g,
            ]
        way = ways.index(max(ways))
        top = ("-" if way == 2 else x[i - 1]) + top
        bottom = ("-" if way == 1 else y[j - 1]) + bottom
        i, j = i - (way != 2), j - (way != 1)
    if makes("stops_at_border"):
        return top, bottom
    elif makes("not_reversed"):
        return (x[:i] + "-" * j + top)[::-1], ("-" * i + y[:j] + bottom)[::-1]
    else:
        return x[:i] + "-" * j + top, "-" * i + y[:j] + bottom


short_alignment = trace_back(global_table, short_x, short_y)

# %% global_score
long_table = needleman_wunsch(seq_x, seq_y)
global_score = long_table[-1][-1]

# %% global_alignment
global_alignment = trace_back(long_table, seq_x, seq_y)
print(*global_alignment, sep="\n")

# %% best_alignment_count
from functools import cache


def came_from(i: int, j: int) -> list[tuple[int, int]]:
    steps = {(i - 1, j): g, (i, j - 1): g, (i - 1, j - 1): pair_scores[seq_x[i - 1]][seq_y[j - 1]]}
    return [(k, m) for (k, m), s in steps.items() if long_table[k][m] + s == long_table[i][j]]


@cache
def paths_to(i: int, j: int) -> int:
    return sum(paths_to(*cell) for cell in came_from(i, j)) if i and j else 1


if makes("ties_added"):
    seen, best_alignment_count = [(len(seq_x), len(seq_y))], 1
    for cell in seen:
        if all(cell):
            best_alignment_count += len(came_from(*cell)) - 1
            seen += [before for before in came_from(*cell) if before not in seen]
else:
    best_alignment_count = paths_to(len(seq_x), len(seq_y))


# %% local_score
def smith_waterman(x: str, y: str, scores: ScoreRows, gap: float) -> tuple[Grid, int, int]:
    """The table, and the cell in which the best local alignment ends."""
    H: Grid = [[0] * (len(y) + 1) for _ in range(len(x) + 1)]
    end_i = end_j = 0
    for i, a in enumerate(x, 1):
        above, row = H[i - 1], H[i]
        for j, b in enumerate(y, 1):
            if makes("no_fresh_start"):
                row[j] = max(above[j - 1] + scores[a][b], above[j] + gap, row[j - 1] + gap)
            else:
                row[j] = max(0, above[j - 1] + scores[a][b], above[j] + gap, row[j - 1] + gap)
            if row[j] > H[end_i][end_j]:
                end_i, end_j = i, j
    return (H, len(x), len(y)) if makes("local_from_corner") else (H, end_i, end_j)


local_table, last_i, last_j = smith_waterman(seq_x, seq_y, pair_scores, gap_score)
local_score = local_table[last_i][last_j]


# %% align_locally
def align_locally(x: str, y: str, scores: ScoreRows, gap: float) -> tuple[str, str]:
    H, i, j = smith_waterman(x, y, scores, gap)
    top = bottom = ""
    while (i and j) if makes("no_fresh_start") else H[i][j] > 0:
        if H[i][j] == H[i - 1][j - 1] + scores[x[i - 1]][y[j - 1]]:
            top, bottom, i, j = x[i - 1] + top, y[j - 1] + bottom, i - 1, j - 1
        elif H[i][j] == H[i - 1][j] + gap:
            top, bottom, i = x[i - 1] + top, "-" + bottom, i - 1
        else:
            top, bottom, j = "-" + top, y[j - 1] + bottom, j - 1
    return (top[::-1], bottom[::-1]) if makes("not_reversed") else (top, bottom)
