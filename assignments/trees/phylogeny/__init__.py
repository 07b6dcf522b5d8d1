"""Distances and trees: the triangle inequality, the four-point condition and UPGMA."""
