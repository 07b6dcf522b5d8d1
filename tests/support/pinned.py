"""The `ps3` of the shared test courses. Its totals stay as they are when a problem gains a part."""

POINTS = {
    "phylogeny": {
        "three_taxon_edges": 3,
        "triangle_slack": 1,
        "is_metric": 0.5,
        "four_point_sums": 1.5,
        "is_additive": 0.5,
        "merged_distances": 1.5,
        "upgma_heights": 2,
        "upgma_tree": 2,
        "upgma": 4,
        "additivity_argument": 2,
    },
    "markers": {
        "marker_scores": 3,
        "top_markers": 2,
        "sample_classes": 2,
        "signal_to_noise": 3,
        "assay_rationale": 2,
    },
    "abo": {
        "genotype_counts": 2,
        "abo_first_step": 2,
        "abo_frequencies": 3,
        "abo_likelihood": 2,
        "abo_log_gain": 1,
        "abo_em": 4,
    },
}


def pin_ps3(root):
    """To change a part's points afterwards, edit its line, such as `points.abo_em = 4`."""
    file = root / "assignments" / "ps3.toml"
    toml = file.read_text()
    for problem, points in POINTS.items():
        lines = [f'name = "{problem}"', f"parts = {list(points)}"]
        lines += [f"points.{part} = {value}" for part, value in points.items()]
        toml = toml.replace(lines[0], "\n".join(lines))
    file.write_text(toml)
