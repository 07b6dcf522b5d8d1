"""ABO blood types: estimate allele frequencies by expectation maximisation."""
