"""Problems on gene expression."""
