"""k-means: Lloyd's algorithm, its local optima and soft assignments."""
