"""Functions that build the data that templates and scripts display."""
