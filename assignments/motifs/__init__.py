"""Motifs in regulatory DNA: their matrices, and how to find them."""
