"""Global and local alignment of two sequences."""
