"""Gene chips: find the genes that tell tumours from normal tissue, and classify with them."""
