"""Problems on finding the genes that respond to a treatment."""
