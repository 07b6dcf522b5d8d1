"""A student's own solution, written apart from the reference."""

from biograde import makes
from biograde.assignments.strings.assembly.data import original

Successors = dict[str, list[str]]

data = original()
reads, k = data.reads, data.k


# %% de_bruijn
def build(kmers: list[str]) -> Successors:
    graph: Successors = {}
    for kmer in kmers:
        graph.setdefault(kmer[:-1], []).append(kmer[1:])
        graph.setdefault(kmer[1:], [])
    return graph


def edges_in(graph: Successors) -> dict[str, int]:
    counts = dict.fromkeys(graph, 0)
    for targets in graph.values():
        for target in targets:
            counts[target] += 1
    return counts


graph = build(sorted(set(reads)) if makes("repeats_merged") else reads)
de_bruijn = [(node, target) for node in graph for target in graph[node]]
if makes("edges_reversed"):
    de_bruijn = [(target, node) for node, target in de_bruijn]
if makes("edges_overwritten"):
    de_bruijn = list({read[:-1]: read[1:] for read in reads}.items())
if makes("kmers_as_nodes"):
    de_bruijn = [(a, b) for a in reads for b in reads if a[1:] == b[:-1]]

# %% path_ends
entering = edges_in(graph)
by_balance = sorted(graph, key=lambda node: entering[node] - len(graph[node]))
path_ends = by_balance[0], by_balance[-1]
if makes("ends_exchanged"):
    path_ends = by_balance[-1], by_balance[0]


# %% assembled
def euler(kmers: list[str]) -> str:
    unused = build(sorted(set(kmers)) if makes("repeats_merged") else kmers)
    entering = edges_in(unused)
    start = max(unused, key=lambda node: len(unused[node]) - entering[node])
    path = [kmers[0][:-1] if makes("wrong_start") else start]
    place = 0
    while place >= 0:
        loop = [path[place]]
        while unused[loop[-1]]:
            loop.append(unused[loop[-1]].pop())
        path[place : place + 1] = loop
        place = -1 if makes("not_spliced") else place + len(loop) - 1
        while place >= 0 and not unused[path[place]]:
            place -= 1
    return path[0] + "".join(node[-1] for node in path[1:])


assembled = euler(reads)


# %% all_assemblies
def extend(string: str, left: list[str]) -> set[str]:
    found = set() if left else {string}
    for i, kmer in enumerate(left):
        if string.endswith(kmer[:-1]):
            found |= extend(string + kmer[-1], left[:i] + left[i + 1 :])
    return found


all_assemblies = {assembled} if makes("one_assembly") else extend(by_balance[0], reads)

# %% contigs
junctions = [node for node in graph if (entering[node], len(graph[node])) != (1, 1)]
contigs = []
for junction in junctions:
    for node in graph[junction]:
        contig = junction + node[-1]
        while contig[1 - k :] not in junctions:
            contig += graph[contig[1 - k :]][0][-1]
        contigs.append(contig)


# %% assemble
def assemble(reads: list[str]) -> str:
    return euler(reads)


# %% resolving_repeats
"""a R d S c R b S e has the same 100-mers, since no read reaches across a repeat to say which way
in goes with which way out. More of the same reads add nothing. Reads of 302 bases or more, or pairs
that far apart, would span R and settle it."""
