"""`biograde solve` on data of real size, on one core, beside pandas, scipy and Biopython."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import biograde, heading, row, timed

from biograde.assignments.dynamic_programming.pairs import mutated, random_letters
from biograde.assignments.trees.data import additive_distances, with_noise

READ = "import pandas as pd; t = pd.read_csv('{}', index_col=0); "
ALIGN = (
    "from Bio import SeqIO; from Bio.Align import PairwiseAligner as A; "
    "x, y = (r.seq for r in SeqIO.parse('{}', 'fasta')); s = dict(mismatch_score=-1); "
)
COMB = "(" * 99 + "t0" + "".join(f",t{n})" for n in range(1, 100)) + ";"
PEERS = {
    "pair.fasta": ALIGN + "print(A(gap_score=-2, **s).align(x, y)[0], "
    "A(mode='local', gap_score=-2, **s).score(x, y))",
    "genes.fasta": ALIGN + "print(A(open_gap_score=-5, extend_gap_score=-1, **s).align(x, y)[0], "
    "A(gap_score=-1, **s).align(x, y)[0])",
    "aligned.fasta": "from Bio import AlignIO, Phylo; "
    "from Bio.Phylo.TreeConstruction import ParsimonyScorer; "
    "t = Phylo.read('tree.nwk', 'newick'); t.rooted = True; "
    "print(ParsimonyScorer().get_score(t, AlignIO.read('aligned.fasta', 'fasta')))",
    "chip.csv": READ + "from scipy.stats import describe; m = t.columns.str.startswith('t'); "
    "a, b = describe(t.values[:, m].T), describe(t.values[:, ~m].T); "
    "print((a.mean - b.mean) / (a.variance**0.5 + b.variance**0.5))",
    "p.csv": READ + "from scipy.stats import false_discovery_control as f; print(f(t.p))",
    "counts.csv": READ + "import numpy as np; from scipy import stats; k = t[t.min(axis=1) > 0]; "
    "y = np.log2(t / k.div(stats.gmean(k, axis=1), axis=0).median() + 1).values; "
    "p = stats.ttest_ind(y[:, :6], y[:, 6:], axis=1, equal_var=False).pvalue; "
    "print(stats.false_discovery_control(p))",
    "profiles.csv": READ + "from scipy.cluster.vq import kmeans2; "
    "print(kmeans2(t.values, t.values[:8], 100, minit='matrix'))",
    "1000.csv": READ + "from scipy.cluster.hierarchy import average; "
    "from scipy.spatial.distance import squareform; print(average(squareform(t.values)))",
}


def write_table(path, columns, rows, values):
    lines = (
        f"{name}," + ",".join(map(str, line))
        for name, line in zip(rows, values.tolist(), strict=True)
    )
    path.write_text("\n".join([",".join(["name", *columns]), *lines]))


def write_data(folder, rng):
    samples = [f"{'tumour' if n % 2 else 'normal'} {n}" for n in range(200)]
    write_table(
        folder / "chip.csv",
        samples,
        (f"g{n}" for n in range(20_000)),
        rng.lognormal(5, 1, (20_000, 200)).round(2),
    )
    for count, change in ((1000, with_noise), (200, lambda _, distances: distances)):
        taxa = [f"t{n}" for n in range(count)]
        write_table(
            folder / f"{count}.csv", taxa, taxa, change(rng, additive_distances(rng, count))
        )
    records = (f">s{n}\n{''.join(rng.choice(list('ACGT'), 600))}\n" for n in range(22))
    (folder / "upstream.fasta").write_text("".join(records))
    gene = random_letters(rng, "ACGT", 5200)
    x, y = (mutated(rng, gene, "ACGT", changes=400, deletions=200) for _ in range(2))
    for name in ("pair.fasta", "genes.fasta"):
        (folder / name).write_text(f">x\n{x}\n>y\n{y}\n")
    (folder / "rna.fasta").write_text(f">rna\n{random_letters(rng, 'ACGU', 500)}\n")
    genome = random_letters(rng, "ACGT", 1_000_000)
    (folder / "genome.fasta").write_text(f">genome\n{genome}\n")
    # Every 50th start leaves no gap, and the rest bring the coverage to ten.
    starts = rng.permutation([*range(0, 999_901, 50), *rng.integers(0, 999_901, 80_001)])
    (folder / "reads.fasta").write_text(
        "".join(f">{at}\n{genome[at : at + 100]}\n" for at in starts)
    )
    rows = (mutated(rng, gene, "ACGT", changes=400, deletions=0) for _ in range(100))
    (folder / "aligned.fasta").write_text("".join(f">t{n}\n{row}\n" for n, row in enumerate(rows)))
    (folder / "tree.nwk").write_text(COMB)
    genes = [f"g{n}" for n in range(20_000)]
    samples = [f"{group} {n}" for group in ("control", "treated") for n in range(6)]
    counts = 1 + rng.poisson(rng.lognormal(5, 1.5, (20_000, 1)) * rng.gamma(9, 1 / 9, (20_000, 12)))
    profiles = rng.normal(rng.normal(size=(8, 12))[rng.integers(8, size=20_000)])
    write_table(folder / "p.csv", ["p"], genes, rng.random((20_000, 1)) ** 2)
    write_table(folder / "counts.csv", samples, genes, counts)
    write_table(folder / "profiles.csv", samples, genes, profiles.round(3))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_data(folder, np.random.default_rng())
        heading("biograde solve ... --json", "Time", "Memory", "The library", "Ratio")
        for command in (
            "markers chip.csv",
            "phylogeny 1000.csv",
            "phylogeny 1000.csv --part upgma_tree",
            "phylogeny 200.csv",
            "consensus_search upstream.fasta --set width=10 --set beam=1000",
            "alignment pair.fasta",
            "affine_alignment genes.fasta",
            "rna_folding rna.fasta",
            "kmers genome.fasta --set k=9",
            "kmers genome.fasta --set k=21",
            "bwt genome.fasta",
            "assembly reads.fasta",
            f"parsimony aligned.fasta --set tree={COMB}",
            "gibbs upstream.fasta",
            "multiple_testing p.csv",
            "differential_expression counts.csv",
            "kmeans profiles.csv --set k=8",
        ):
            ours, file = biograde(folder, "solve", *command.split(), "--json"), command.split()[1]
            compared = ["", ""]
            if file in PEERS and command != "phylogeny 1000.csv":
                theirs = timed([sys.executable, "-c", PEERS[file].format(file)], folder).seconds
                compared = [f"{theirs:.2f} s", f"{ours.seconds / theirs:.2f}"]
            row(
                command.replace(COMB, "..."),
                f"{ours.seconds:.2f} s",
                f"{ours.megabytes:.0f} MB",
                *compared,
            )
