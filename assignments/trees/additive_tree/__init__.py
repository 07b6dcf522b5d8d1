"""The tree behind an additive matrix: limb lengths and neighbour joining."""
