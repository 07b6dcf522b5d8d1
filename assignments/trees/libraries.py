"""The library routines that would build a tree for a student who is asked for the algorithm."""

_SCIPY = ("linkage", "average", "weighted", "single", "complete", "fclusterdata")
_BIOPYTHON = "Bio.Phylo.TreeConstruction.DistanceTreeConstructor"

UPGMA = (
    *(f"scipy.cluster.hierarchy.{name}" for name in _SCIPY),
    f"{_BIOPYTHON}.upgma",
    f"{_BIOPYTHON}.build_tree",
)
NEIGHBOUR_JOINING = (f"{_BIOPYTHON}.nj", f"{_BIOPYTHON}.build_tree")
