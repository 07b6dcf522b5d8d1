"""A student's solution, written apart from the reference, and the mistakes that can enter it."""

from biograde import makes
from biograde.assignments.dynamic_programming.affine_alignment.data import original
from biograde.assignments.dynamic_programming.pairs import ScoreRows

Row = list[tuple[float, float, float]]
given = original()
gene_x, gene_y, word_x, word_y = given.gene_x, given.gene_y, given.word_x, given.word_y
letter_scores, gap_open, gap_extend = given.letter_scores, given.gap_open, given.gap_extend
scattered = given.scattered

# %% scattered_score
import re


def rescore(top: str, bottom: str, o: float, e: float) -> float:
    gaps = sum(o + e * (len(gap) - 1) for gap in re.findall("-+", top + " " + bottom))
    columns = zip(top, bottom, strict=True)
    return gaps + sum(letter_scores[a][b] for a, b in columns if "-" not in a + b)


o = gap_open + gap_extend if makes("first_position_charged_twice") else gap_open
e = gap_open if makes("every_position_opens") else gap_extend
scattered_score = rescore(scattered[0], scattered[1], o, e)

# %% affine_tables
NEVER = float("-inf")


def first_row(y: str, o: float, e: float) -> Row:
    """Each cell holds M, X and Y."""
    return [(0, NEVER, NEVER)] + [(NEVER, NEVER, o + e * j) for j in range(len(y))]


def next_row(above: Row, against: dict[str, float], y: str, o: float, e: float) -> Row:
    row = [(NEVER, max(above[0][0] + o, above[0][1] + e), NEVER)]
    for j, b in enumerate(y):
        (up_m, up_x, up_y), (left_m, left_x, left_y) = above[j + 1], row[j]
        if makes("gaps_kept_apart"):
            up_y = left_x = NEVER
        down = max(up_m + o, up_x + e, up_y + o)
        across = max(left_m + o, left_x + o, left_y + e)
        row.append((max(above[j]) + against[b], down, across))
    return row


def gotoh(x: str, y: str) -> list[Row]:
    rows = [first_row(y, o, e)]
    for a in x:
        rows.append(next_row(rows[-1], letter_scores[a], y, o, e))
    return rows


affine_tables = {
    name: [[cell[n] for cell in row] for row in gotoh(word_x, word_y)]
    for n, name in enumerate("MYX" if makes("gap_tables_exchanged") else "MXY")
}

# %% affine_score
gene_rows = gotoh(gene_x, gene_y)
if makes("one_table"):

    def single_table(x: str, y: str, scores: ScoreRows, o: float, e: float) -> float:
        best: dict[tuple[int, int], tuple[float, str]] = {(0, 0): (0, "start")}
        for i in range(len(x) + 1):
            for j in range(i == 0, len(y) + 1):
                moves = []
                if i and j:
                    moves.append((best[i - 1, j - 1][0] + scores[x[i - 1]][y[j - 1]], "both"))
                for move, cell in (("down", (i - 1, j)), ("right", (i, j - 1))):
                    if cell in best:
                        moves.append((best[cell][0] + (e if best[cell][1] == move else o), move))
                best[i, j] = max(moves, key=lambda move: move[0])
        return best[len(x), len(y)][0]

    affine_score = single_table(gene_x, gene_y, letter_scores, o, e)
else:
    affine_score = gene_rows[-1][-1][0] if makes("ends_in_m") else max(gene_rows[-1][-1])

# %% gene_alignment
i, j, top, bottom = len(gene_x), len(gene_y), "", ""
costs: list[float] = [0, NEVER, NEVER] if makes("ends_in_m") else [0, 0, 0]
while i or j:
    if makes("traceback_forgets_table"):
        ways = list(gene_rows[i][j])
    else:
        ways = [score + cost for score, cost in zip(gene_rows[i][j], costs, strict=True)]
    state = ways.index(max(ways))
    top = ("-" if state == 2 else gene_x[i - 1]) + top
    bottom = ("-" if state == 1 else gene_y[j - 1]) + bottom
    i, j = i - (state != 2), j - (state != 1)
    costs = [0, 0, 0] if state == 0 else [e if n == state else o for n in range(3)]
gene_alignment = [top[::-1], bottom[::-1]] if makes("not_reversed") else [top, bottom]

# %% linear_score
linear_score = rescore(top, bottom, gap_extend, gap_extend)


# %% best_affine_score
def best_affine_score(
    x: str, y: str, scores: ScoreRows, gap_open: float, gap_extend: float
) -> float:
    o = gap_open + gap_extend if makes("first_position_charged_twice") else gap_open
    e = gap_open if makes("every_position_opens") else gap_extend
    if makes("one_table"):
        return single_table(x, y, scores, o, e)
    else:
        row = first_row(y, o, e)
        for a in x:
            row = next_row(row, scores[a], y, o, e)
        return row[-1][0] if makes("ends_in_m") else max(row[-1])


# %% gap_model_argument
"""
Each gap is one event, and the scattered alignment needs more of them than mine. I believe mine,
since one slip can remove many letters. The scores cannot decide it, as each alignment wins under
its own model. One table is not enough because a prefix that ends in a gap may be behind now and
still win later: its gap is open already.
"""
