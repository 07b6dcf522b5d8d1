"""A motif by expectation maximisation."""
