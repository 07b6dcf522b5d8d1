"""Find where a genome starts to replicate, by counting its words and its bases."""

from collections.abc import Callable

from biograde import Dict, Letters, Number, Positions, Problem, Set
from biograde.assignments.strings.kmers.data import (
    EDGES,
    EXAMPLE,
    Words,
    counted,
    draw,
    draw_case,
    original,
    read,
    require_few_ties,
    sample,
)
from biograde.reference import kmers
from biograde.reference.kmers import reverse_complement

problem = Problem(
    "kmers",
    draw,
    title="Where does replication begin?",
    intro="""
    A bacterium starts to copy its chromosome at one place, the origin of replication. Can you find
    that place from the sequence alone? There are two clues. The protein DnaA opens the helix there
    by binding to several copies of one short word, the DnaA box, so that word is oddly frequent
    nearby. And the balance of G and C changes at the origin.

    A $k$-mer is a word of $k$ bases. A sequence of $n$ bases has $n - k + 1$ windows of that
    length, one for each start. Windows overlap, and all of them count: AAA occurs twice in AAAA.
    {% if "N" in region or "N" in genome %}The letter N is an unknown base or a break between
    sequences, and a window that holds one does not count.{% endif +%}

    DNA has two strands, which run in opposite directions, and only one is written down. To read
    the other, exchange A with T and C with G, and reverse the result. So the *reverse complement*
    of AACG is CGTT.

    You will try out the counting on `snippet` and `region`, and then search `genome`.
    """,
    original=original,
    read=read,
    sample=sample,
    credit="The example of frequent words is Rosalind's BA1B.",
)
KMERS = Set(of=Letters("ACGT"), partial=False)
Strand = Callable[[str], str]


@problem.part(Positions(), points=1, title="One word, by hand")
def word_starts(data: Words, *, other_strand: Strand = reverse_complement) -> set[int]:
    """A protein can bind its word on either strand. At which positions of `snippet`,
    `{{ snippet }}`, does the word `{{ word }}` or its reverse complement start? Count from 1, and
    give the leftmost base of each such window."""
    words = (data.word, other_strand(data.word))
    return {start for word in words for start in kmers.starts(data.snippet, word)}


@problem.part(Dict(Number(), partial=False), points=2, title="Count every word")
def kmer_counts(data: Words) -> dict[str, int]:
    """We do not know the word in advance, so count them all. For `k` = {{ k }}, how often does each
    $k$-mer occur in `region`? Use the written strand only. The keys are the $k$-mers that occur."""
    return dict(counted(data.region, data.k))


@problem.part(KMERS, points=1, follows=kmer_counts, title="The most frequent words")
def frequent_kmers(data: Words, counts: dict[str, int]) -> set[str]:
    """Which of those $k$-mers occur most often? Give all that tie for the highest count."""
    best = kmers.most_frequent(counts)
    require_few_ties(len(best))
    return best


@problem.part(KMERS, points=3, title="Allow mismatches")
def frequent_with_mismatches(data: Words) -> set[str]:
    """DnaA also binds to imperfect boxes. Say that a window *resembles* a word if the two differ
    in at most `mismatches` = {{ mismatches }} of their $k$ places, with no gaps. Of all $4^k$
    possible words, which are resembled by the most windows of `region`? Use the written strand
    only, and give all that tie."""
    return data.most_resembled(data.region)


@problem.part(Number(), points=2, title="The GC skew")
def skew_minimum(data: Words) -> int:
    """While it is being copied, one strand spends longer unpaired than the other, and unpaired C
    tends to mutate to T. The strands exchange these roles at the origin. So the written strand is
    poor in G before the origin, and poor in C after it.

    Let the skew at $i$ be the number of Gs minus the number of Cs among the first $i$ bases of
    `genome`, so that the skew at 0 is 0. At which $i$ is the skew lowest? If there are several,
    give any one."""
    return int(kmers.skew(data.genome).argmin())


@problem.part(KMERS, points=3, follows=skew_minimum, title="Find the DnaA box")
def origin_boxes(
    data: Words, origin: int, *, other_strand: Strand = reverse_complement
) -> set[str]:
    """Take the `span` = {{ span }} bases that follow that point, `genome[i : i + span]`. Score each
    of the $4^k$ words by the number of windows there that resemble it, plus the number that
    resemble its reverse complement. A window that does both counts twice. Which words score
    highest? Give all that tie; a word and its reverse complement always do."""
    near = data.after(origin)
    return data.most_resembled(f"{near}N{other_strand(near)}")


@problem.function(
    KMERS,
    points=4,
    title="Clumps in a long sequence",
    cases=draw_case,
    edges=EDGES,
    hidden=6,
    example=EXAMPLE,
    time=30,
)
def find_clumps(sequence: str, k: int, window: int, times: int) -> set[str]:
    """Where the skew gives no clear answer, look for words that crowd together anywhere. Return
    every `k`-mer that has at least `times` copies lying wholly inside some stretch of `window`
    bases of `sequence`. Use the written strand and exact copies, which may overlap.

    Sequences have up to 20,000 bases, all A, C, G or T, and `window` is up to 3,000 but never
    longer than the sequence. Counting each stretch afresh is too slow: go through the sequence
    once."""
    return kmers.clumps(sequence, k, window, times)


problem.exercise(word_starts)
