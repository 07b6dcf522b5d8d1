import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import bench, low_effort
from support.classroom import biograde

from biograde.autograder.marking.marks import Verdict
from biograde.reference import kmeans

NAMES = ("multiple_testing", "differential_expression", "kmeans")


def analysed(counts, treated, factors=None):
    """The whole analysis in pandas and scipy."""
    kept = counts[(counts > 0).all(axis=1)]
    factors = kept.div(stats.gmean(kept, axis=1), axis=0).median() if factors is None else factors
    after, before = (counts / factors)[treated], (counts / factors).drop(columns=treated)
    p = stats.ttest_ind(np.log2(after + 1), np.log2(before + 1), axis=1, equal_var=False).pvalue
    change = np.log2((after.mean(axis=1) + 1) / (before.mean(axis=1) + 1))
    columns = {"log2_fold_change": change, "p": p, "p_adjusted": stats.false_discovery_control(p)}
    return factors, pd.DataFrame(columns)


def test_the_whole_table_is_right_in_any_layout_and_only_its_marked_rows_are_kept():
    key = bench.variant("differential_expression", 0).key
    _, table = analysed(pd.read_csv(key.data.counts_file, index_col=0), key.data.treated_samples)
    for layout in (table, table.sort_values("p").reset_index().assign(note="x")):
        mark = bench.mark_values(key, results=layout)["results"]
        assert mark.verdict == Verdict.CORRECT and list(mark.answer) == key.data.genes_of_interest
    chosen = table["p_adjusted"] <= 0.05
    for layout in (table[chosen], table.index[chosen], chosen):
        assert bench.mark_values(key, changed_genes=layout)["changed_genes"].credit == 1
    lacking = bench.mark_values(key, results=table.drop(key.data.genes_of_interest[0]))["results"]
    assert lacking.credit < 1 and "There is no row for" in lacking.form


def test_wrong_size_factors_are_charged_once_and_made_up_ones_earn_nothing_later():
    key = bench.variant("differential_expression", 1).key
    counts = pd.read_csv(key.data.counts_file, index_col=0)
    slip = pd.Series(bench.mistakes(key, "size_factors")["arithmetic_mean"])
    totals, made_up = counts.sum() / counts.sum().mean(), np.arange(1, 11)
    for factors, follows in ((slip, [1, 1, 1]), (totals, [1, 1, 0]), (made_up, [0, 0, 0])):
        _, table = analysed(counts, key.data.treated_samples, factors)
        marked = table.loc[key.data.genes_of_interest]
        first, *later = bench.mark_values(
            key,
            size_factors=factors,
            log_fold_changes=marked["log2_fold_change"],
            results=marked,
            changed_genes=table.index[table["p_adjusted"] <= 0.05],
        ).values()
        assert first.credit < 0.3
        assert [mark.credit for mark in later] == pytest.approx(follows, abs=0.1)


def test_every_screen_tells_the_rules_apart():
    for seed in range(40):
        key = bench.variant("multiple_testing", seed).key
        wrong = bench.mistakes(key, "bh_discoveries")
        assert set() < key["bonferroni_discoveries"].answer < wrong["stops_at_first_failure"]
        assert wrong["each_on_its_own"] < key["bh_discoveries"].answer < wrong["uncorrected"]


def test_any_better_optimum_is_right_and_a_mere_guess_near_it_is_not():
    for seed in range(10):
        key = bench.variant("kmeans", seed).key
        best = np.array(key["better_centres"].answer)
        answers = [best[::-1].round(3), best + 0.01, key["centres"].answer, best * 1e200]
        credits = [
            bench.mark_values(key, better_centres=a)["better_centres"].credit for a in answers
        ]
        assert credits == [1, 0, 0, 0]
        assert kmeans.distortion(key.data.points, best) < 0.7 * key["distortion"].answer


@pytest.mark.parametrize("name", ["rna_seq", "clustering"])
@pytest.mark.filterwarnings("ignore")
@pytest.mark.slow
def test_low_effort_earns_little(name):
    problems = NAMES[:2] if name == "rna_seq" else NAMES[2:]
    points = {k: v for each in problems for k, v in low_effort.marked(each, 5).items()}
    assert low_effort.share(name, points) < 0.06


def test_solve_on_files_agrees_with_scipy(tmp_path):
    def solved(name, table, *settings):
        table.to_csv(tmp_path / "own.csv", index_label="gene")
        return json.loads(biograde(tmp_path, "solve", name, "own.csv", "--json", *settings))

    rng, genes = np.random.default_rng(0), [f"g{n}" for n in range(60)]
    columns = ["treated a", "control a", "control b", "treated b", "control c"]
    counts = pd.DataFrame(rng.poisson(rng.lognormal(3, 1, (60, 5))), genes, columns)
    _, expected = analysed(counts, ["treated a", "treated b"])
    found = pd.DataFrame(solved("differential_expression", counts)["results"]).T
    pd.testing.assert_frame_equal(found, expected)

    found = solved("multiple_testing", expected["p"] ** 3, "--set", "alpha=0.1")
    adjusted = pd.Series(stats.false_discovery_control(expected["p"] ** 3), genes)
    assert found["adjusted_p_values"] == pytest.approx(adjusted.to_dict())
    assert set(found["bh_discoveries"]) == set(adjusted.index[adjusted <= 0.1]) != set()

    found = solved("kmeans", pd.DataFrame({"x": [0, 1, 2, 10, 12]}), "--set", "k=2")
    assert (found["centres"], found["distortion"]) == ([[1], [11]], 0.8)
    assert "better_centres" not in found


def test_loading_the_problems_imports_neither_pandas_nor_scipy():
    code = (
        "import sys; from biograde.autograder.problems.bank import find_problem\n"
        f"[find_problem(name) for name in {NAMES}]\n"
        "assert not {'pandas', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
