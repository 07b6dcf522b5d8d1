"""The worked solution, and figures of the graph with a student's walk."""

from collections.abc import Iterator
from itertools import pairwise

from biograde import Figure, Step, Table, figures
from biograde.assignments.strings.assembly.data import MAX_SEARCHED, Reads
from biograde.assignments.strings.assembly.problem import (
    all_assemblies,
    assembled,
    contigs,
    de_bruijn,
    path_ends,
)
from biograde.assignments.strings.assembly.walks import soonest_stuck
from biograde.reference.kmers import kmers

SHOWN = 41
"""One row more than a table shows, so that it marks the cut."""


@de_bruijn.working
def edge_steps(data: Reads) -> Iterator[Step]:
    first = data.edges[0]
    yield Step(
        f"{first} is an edge from {first[:-1]} to {first[1:]}. Do the same for each of the "
        f"{len(data.edges):,} $k$-mers."
    )


@de_bruijn.figure
def draw_graph(data: Reads, edges: list[list[str]]) -> Figure | None:
    return figures.graph(edges, "The graph with these edges.")


@path_ends.working
def degree_steps(data: Reads) -> Iterator[Step]:
    graph = data.graph
    nodes = sorted(graph.junctions)[:SHOWN]
    degrees = [[graph.entries[node], len(graph.exits.get(node, ""))] for node in nodes]
    yield Step(
        "The start has an edge out to spare, and the end an edge in. All nodes but these have one "
        "of each.",
        Table(["in", "out"], nodes, degrees),
    )


@assembled.working
def walking_steps(data: Reads) -> Iterator[Step]:
    if len(data.edges) > MAX_SEARCHED:
        return
    walk = soonest_stuck(data.graph)
    if left := len(data.edges) - len(kmers(walk, data.k)):
        yield Step(
            f"A first walk might spell {walk} and be stuck, with {left} edges unused. They form "
            "loops. Splice each in at a node that it shares with the walk."
        )
    else:
        yield Step("Here the first walk uses every edge, so there is nothing to splice in.")


@assembled.figure
def draw_walk(data: Reads, string: str) -> Figure | None:
    if max(len(data.edges), len(string)) > MAX_SEARCHED:
        return None
    caption = (
        "The walk that this string spells, from the top, with its jumps numbered by step. Any "
        "dashed edge is unused, and any dotted red step has no edge left to take."
    )
    steps = list(pairwise(kmers(string, data.k - 1)))
    return figures.graph(de_bruijn.solve(data), caption, walk=steps)


@all_assemblies.working
def choice_steps(data: Reads) -> Iterator[Step]:
    forks = sorted(node for node, bases in data.graph.exits.items() if len(set(bases)) > 1)
    if forks:
        yield Step(
            f"The walk has a choice at {' and '.join(forks)}. Try each order of the edges out, "
            "and keep the walks that use up every edge."
        )
    else:
        yield Step("No node has two different edges out, so the walk never has a choice.")


@contigs.working
def contig_steps(data: Reads) -> Iterator[Step]:
    if len(data.edges) > MAX_SEARCHED:
        yield Step(f"The graph has {len(data.graph.junctions):,} junctions.")
        return
    found, overlap = data.graph.contigs(), data.k - 1
    rows = [[each[:overlap], each[-overlap:], len(each) - overlap] for each in found]
    yield Step(
        f"Cut the graph at its junctions. The contigs share out its {len(data.edges)} edges.",
        Table(["from", "to", "edges"], found, rows),
    )
