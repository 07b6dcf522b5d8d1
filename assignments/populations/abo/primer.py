"""A short account of EM, with one step worked by the reference on numbers of its own."""

from biograde.reference import abo

COUNTS = {"A": 25, "B": 13, "AB": 5, "O": 7}
START = {"A": 0.3, "B": 0.1, "O": 0.6}


def primer() -> str:
    p, q, r = START.values()
    chance, n = abo.genotype_probabilities(START), abo.expect(COUNTS, START)
    new, people = abo.maximise(n), sum(COUNTS.values())
    before, after = (abo.log_likelihood(COUNTS, each) for each in (START, new))
    return rf"""
**How EM works.** If you knew everyone's genotype, you could count alleles. If you knew the
frequencies, you could say how likely each genotype is. EM starts from a guess, and alternates the
two. The *E step* shares each blood type's people among its genotypes, in proportion to their
probabilities. The *M step* counts the alleles of these expected people, which gives the next guess.
No step lowers the likelihood $L$ of the sample, and the guesses settle where it stops rising. In
general that may be only a local maximum.

**One step, on other numbers.** Of {people} people, {COUNTS["A"]} have type A, {COUNTS["B"]} type B,
{COUNTS["AB"]} type AB and {COUNTS["O"]} type O. Guess $p = {p}$, $q = {q}$ and $r = {r}$.

- *E step.* AA has probability $p^2 = {chance["AA"]:g}$, and AO has $2pr = {chance["AO"]:g}$, since
  either parent may give the A. So we expect
  ${COUNTS["A"]} \times {chance["AA"]:g} / ({chance["AA"]:g} + {chance["AO"]:g}) = {n["AA"]:g}$
  people to be AA, and the other {n["AO"]:g} to be AO. Likewise we expect {n["BB"]:g} BB and
  {n["BO"]:g} BO. These numbers are seldom whole; do not round them.
- *M step.* The sample has {2 * people} alleles, of which
  $2 \times {n["AA"]:g} + {n["AO"]:g} + {n["AB"]:g}$ are A. So $p = {new["A"]:g}$, and likewise
  $q = {new["B"]:g}$ and $r = {new["O"]:g}$.

This step raises $\ln L$ from ${before:.2f}$ to ${after:.2f}$. The next starts from the new guess.
"""
