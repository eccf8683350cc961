"""Boosting math: pure functions on numpy arrays of exact numbers. Imports nothing else of quizgen."""
