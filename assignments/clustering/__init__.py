"""Problems on clustering."""
