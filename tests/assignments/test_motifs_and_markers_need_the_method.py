"""Shortcuts earn next to nothing, and a slip within the method is charged in full only once."""

import pytest
from support import bench, low_effort

from biograde.autograder.problems.data_tables import data_tables
from biograde.autograder.problems.simulation import script_for


def credits(problem, mistake, part):
    cells = script_for(bench.section(problem).problem).answers([mistake])
    marks = (bench.mark_cells(problem, bench.variant(problem, n), cells, n % 4) for n in range(6))
    return [each[part].credit for each in marks]


@pytest.mark.parametrize("name", ["motifs", "markers"])
@pytest.mark.slow
def test_low_effort_earns_under_a_twentieth(name):
    assert low_effort.marked_share(name) < 0.05


@pytest.mark.parametrize(
    ("problem", "shortcut", "part"),
    [
        ("markers", "mean_difference", "top_markers"),
        ("markers", "simple_majority", "sample_classes"),
        ("motif_matrix", "fewest_mismatches", "best_site"),
        ("consensus_search", "greedy", "best_starts"),
        ("motif_em", "never_iterated", "converged_starts"),
        ("motif_em", "stopped_after_one_step", "converged_starts"),
        ("word_segmentation", "raw_matches", "expected_word_counts"),
        ("word_segmentation", "longest_word_first", "best_segmentation"),
    ],
)
def test_a_shortcut_earns_nothing(problem, shortcut, part):
    assert credits(problem, shortcut, part) == [0] * 6


def test_plain_counts_are_not_followed_through():
    """One of the eight words may be right by luck."""
    assert max(credits("word_segmentation", "raw_matches", "updated_dictionary")) <= 1 / 8


def test_a_greedy_search_passes_only_the_input_with_a_beam_of_one():
    assert credits("consensus_search", "greedy", "beam_search") == [pytest.approx(0.1)] * 6


@pytest.mark.parametrize(
    ("problem", "slip", "part", "least"),
    [
        ("markers", "variances", "top_markers", 1),
        ("markers", "variances", "sample_classes", 1),
        ("markers", "no_absolute_value", "top_markers", 0.66),
        ("markers", "no_absolute_value", "sample_classes", 1),
        ("markers", "population_deviation", "signal_to_noise", 0.5),
        ("motif_matrix", "plus_one", "window_scores", 0.5),
        ("consensus_search", "from_zero", "best_starts", 0.5),
        ("motif_em", "no_pseudocount", "converged_starts", 0.5),
        ("motif_em", "even_background", "converged_starts", 0.5),
        ("word_segmentation", "best_only", "ln_partition", 0.5),
    ],
)
def test_a_slip_keeps_its_share(problem, slip, part, least):
    assert min(credits(problem, slip, part)) >= least


def test_the_data_is_shown_with_its_labels():
    def labels(problem):
        shown = (step.table for step in data_tables(bench.original(problem).data))
        return [(list(table.rows), list(table.columns)) for table in shown if table]

    (genes, samples), _, (genes_again, _) = labels("markers")
    assert genes == genes_again and genes[0] == "L07648"
    assert (samples[0], samples[-1]) == ("1 (normal)", "12 (tumour)")
    assert (list("ACGT"), ["1", "2"]) in labels("motif_em")
