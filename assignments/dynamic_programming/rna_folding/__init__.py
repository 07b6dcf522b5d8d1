"""The structure of an RNA with the most base pairs."""
