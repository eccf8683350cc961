"""The Python API: one function for each command, joining the stages together."""
