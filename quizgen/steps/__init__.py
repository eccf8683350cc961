"""The step library: each step's exact value, its working and its known mistakes."""

from . import adaboost, gradients, leaves, objective, second_order, splits, trees, tuning, updates  # noqa: F401
from .model import LIBRARY as LIBRARY
