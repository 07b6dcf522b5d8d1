"""Problems on population genetics."""
