"""Problems on evolutionary distances and the trees that fit them."""
