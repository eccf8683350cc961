"""Formulas as small trees of data: their values, derivatives and written forms. None is ever run as code."""
