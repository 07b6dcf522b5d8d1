"""Alignment in which one long gap costs less than many short ones."""
