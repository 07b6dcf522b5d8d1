"""Trees from characters: parsimony and likelihood."""
