"""Genomes as strings: their words, their indexes, and their assembly from reads."""
