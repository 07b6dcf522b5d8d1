"""Many tests at once: Bonferroni, Benjamini-Hochberg and adjusted p-values."""
