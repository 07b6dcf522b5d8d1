"""RNA-seq counts: size factors, fold changes, a test for each gene and a volcano plot."""
