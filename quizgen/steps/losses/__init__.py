"""What a sheet and its working say about each loss. The arithmetic is in `boosting/losses.py`."""

from .linked import LogWording, PoissonWording
from .log_link import GammaWording, TweedieWording
from .ordered import AbsoluteWording, HuberWording, QuantileWording
from .squared import SquaredWording
from .wording import Wording

# The first is the default.
WORDINGS: dict[str, type[Wording]] = {
    "squared": SquaredWording,
    "absolute": AbsoluteWording,
    "huber": HuberWording,
    "quantile": QuantileWording,
    "log": LogWording,
    "poisson": PoissonWording,
    "gamma": GammaWording,
    "tweedie": TweedieWording,
}
