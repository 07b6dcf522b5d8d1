"""Problems that fill a table of best scores and trace an answer back through it."""
