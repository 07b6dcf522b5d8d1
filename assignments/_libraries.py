"""The library routines that would do the work for a student who is asked for the algorithm."""

_SCIPY = ("linkage", "average", "weighted", "single", "complete", "fclusterdata")
_BIOPYTHON = "Bio.Phylo.TreeConstruction.DistanceTreeConstructor"

UPGMA = (
    *(f"scipy.cluster.hierarchy.{name}" for name in _SCIPY),
    f"{_BIOPYTHON}.upgma",
    f"{_BIOPYTHON}.build_tree",
)
NEIGHBOUR_JOINING = (f"{_BIOPYTHON}.nj", f"{_BIOPYTHON}.build_tree")

# Root finders and `fixed_point` are left to students: they need the EM step to be written first.
_MINIMISERS = """
    minimize fmin fmin_bfgs fmin_cg fmin_cobyla fmin_l_bfgs_b fmin_ncg fmin_powell fmin_slsqp
    fmin_tnc basinhopping brute differential_evolution direct dual_annealing shgo
"""
OPTIMISERS = tuple(f"scipy.optimize.{name}" for name in _MINIMISERS.split())

_MATRICES = ("FrequencyPositionMatrix", "PositionWeightMatrix", "PositionSpecificScoringMatrix")
MOTIF_MATRICES = (
    *(f"Bio.motifs.{name}" for name in ("create", "Motif", "read", "parse")),
    *(f"Bio.motifs.matrix.{name}" for name in _MATRICES),
)
