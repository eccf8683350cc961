"""Limits on rate, kept for each link or sign-in rather than each address, which a whole lecture hall may share."""

from time import monotonic

_MOST_KEYS = 100_000


class Throttle:
    """Each key may spend `burst` at once, and earns `per_second` back."""

    def __init__(self, burst: float, per_second: float) -> None:
        self.burst, self.per_second = burst, per_second
        self._full_at: dict[str, float] = {}

    def allows(self, key: str, cost: float = 1) -> bool:
        now = monotonic()
        full_at = max(now, self._full_at.get(key, now)) + cost / self.per_second
        if (full_at - now) * self.per_second > self.burst + 1e-6:
            return False
        if len(self._full_at) > _MOST_KEYS:
            self._full_at.clear()
        self._full_at[key] = full_at
        return True
