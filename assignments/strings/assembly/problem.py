"""Put a genome together from its reads, and see what repeats do to that."""

from biograde import Graph, Letters, Problem, Record, Set, Vector, require
from biograde.assignments.strings.assembly.data import (
    EDGES,
    EXAMPLE,
    MAX_LISTED,
    Reads,
    draw,
    draw_case,
    original,
    read,
    sample,
)
from biograde.assignments.strings.assembly.walks import EULERIAN, Walk
from biograde.reference.de_bruijn import DeBruijnGraph

problem = Problem(
    "assembly",
    draw,
    title="What genome did these reads come from?",
    intro="""
    No machine reads a chromosome from end to end. It reads short pieces, and does not say where
    each came from. Can the genome of a new organism be recovered from their overlaps alone?

    Your `reads` have no errors, all come from one strand, and are in no useful order.
    {% if data.are_kmers %}There is one for each window of `k` = {{ k }} bases in the genome, so a
    word that occurs twice in the genome is listed twice. These words are your $k$-mers.
    {% else %}Cut them into all their overlapping windows of `k` = {{ k }} bases, and keep each
    different word once. These words are your $k$-mers.{% endif +%}
    {% if "N" in reads | join %}
    Leave out any that holds an N, which is an unknown base.
    {% endif %}

    In the *de Bruijn graph*, each $k$-mer is an **edge**, from the node named by its first $k - 1$
    bases to the node named by its last $k - 1$. Nodes with the same name are one node. A walk
    spells a string: its first node, and then the last base of each further node. For instance CAT,
    ATG and TGA make the walk CA → AT → TG → GA, which spells CATGA. The genome is spelled by an
    *Eulerian path*, a walk that uses every edge exactly once.
    """,
    original=original,
    read=read,
    sample=sample,
    credit="The example reads are Rosalind's BA3H.",
)
DNA = Letters("ACGT")
EULER = ("networkx.eulerian_path", "networkx.eulerian_circuit")


@problem.part(Graph(repeats=True), points=1, title="Draw the graph")
def de_bruijn(data: Reads) -> list[tuple[str, str]]:
    """What is the de Bruijn graph of your $k$-mers? Draw it on paper too, for the next parts."""
    require(len(data.edges) <= MAX_LISTED, f"at most {MAX_LISTED:,} k-mers")
    return [(kmer[:-1], kmer[1:]) for kmer in data.edges]


@problem.part(
    Record({"start": DNA, "end": DNA}), points=1, follows=de_bruijn, title="Find the two ends"
)
def path_ends(data: Reads, edges: list[list[str]]) -> tuple[str, str]:
    """Each time a walk passes through a node, it uses one edge in and one edge out. So at which
    node must an Eulerian path of your graph start, and at which must it end?"""
    surplus = dict.fromkeys((node for edge in edges for node in edge), 0)
    for source, target in edges:
        surplus[source] += 1
        surplus[target] -= 1
    ends = sorted(filter(surplus.get, surplus), key=surplus.__getitem__, reverse=True)
    require([surplus[node] for node in ends] == [1, -1], "a graph with one start and one end")
    return ends[0], ends[1]


@problem.part(DNA, points=3, title="Assemble the genome", without=EULER)
def assembled(data: Reads, *, walk: Walk = EULERIAN) -> str:
    """Give a string that has exactly your $k$-mers, each as often as you have it. If there are
    several, any one will do.

    Walk from the start along unused edges until you are stuck. If edges are left over, some node
    of your walk still has one. A second walk from that node, along unused edges, must come back to
    it: splice that loop into the first walk there. Repeat until no edge is left."""
    spelled = walk.spell(data.graph, data.edges[0])
    require(spelled, "k-mers that one walk can use up, but these have gaps, errors or repeats")
    return str(spelled)


@problem.part(Set(of=DNA, partial=False), points=2, title="What a repeat does")
def all_assemblies(data: Reads, *, most: int | None = None) -> set[str]:
    """A repeat in the genome brings the walk back to a node, where it may have a choice. Give
    **every** different string that has exactly your $k$-mers, the one above included. The reads
    cannot tell which of them is the genome."""
    return set(sorted(data.assemblies)[:most])


@problem.part(Vector(DNA, any_order=True, partial=False), points=3, title="What is certain")
def contigs(data: Reads) -> list[str]:
    """So assemblers report only stretches with no choice in them, called *contigs*. Call a node a
    *junction* unless it has exactly one edge in and exactly one edge out; an edge that repeats
    counts each time. From each junction, follow each edge out, and go on to the next junction.
    What strings do these paths spell, from the whole first junction to the whole last?

    Every edge lies in exactly one contig, so an edge that repeats between two junctions gives the
    same contig again: list it each time. A ring with no junction, if there is one, is a contig
    that starts and ends at any one of its nodes. The order of the list does not matter."""
    return data.graph.contigs()


@problem.function(
    DNA,
    points=4,
    title="Assembly as a function",
    cases=draw_case,
    edges=EDGES,
    hidden=10,
    example=EXAMPLE,
    without=EULER,
)
def assemble(reads: list[str], *, walk: Walk = EULERIAN) -> str:
    """Return any string whose windows are exactly `reads`, each as often as it is listed. There are
    up to 300 reads, all of one length from 3 to 5, and such a string always exists. If every node
    has as many edges in as out, the walk may start anywhere; spell all of it, so that the string
    ends with the node that it starts with."""
    return str(walk.spell(DeBruijnGraph(reads), reads[0]))


problem.written(
    "resolving_repeats",
    """A genome has the form `a R b S c R d S e`, where `R` and `S` are repeats of 300 and 500 bases
    and the rest is unique. Which other genome has the same 100-mers? Would ten times as many reads
    of 100 bases tell the two apart? What would?""",
    points=2,
    title="Getting past a repeat",
    rubric={
        "Exchanges b and d, to give a R d S c R b S e": 0.75,
        "More reads do not help, as both genomes give the very same ones": 0.5,
        "Reads, or read pairs, that span one repeat with a base on each side: just over 300": 0.75,
    },
)
