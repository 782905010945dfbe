"""Linear axes whose ticks are round numbers."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

_MOST_STEPS = 5
_SUFFIXES = {0: "", 3: "k", 6: "M", 9: "B", 12: "T"}
_LONGEST_TICK = 12


class Tick(NamedTuple):
    at: float
    text: str


class Axis(NamedTuple):
    low: Decimal
    high: Decimal
    labels: Sequence[tuple[Decimal, str]] = ()

    def place(self, amount: Decimal | int) -> float:
        """Return where an amount lies, in percent of the axis."""
        return round(float(100 * (amount - self.low) / (self.high - self.low)), 2) if self.high > self.low else 50

    @property
    def ticks(self) -> list[Tick]:
        return [Tick(self.place(amount), text) for amount, text in self.labels]


def axis_over(amounts: Sequence[Decimal], write_duration: Callable[[Decimal], str] | None = None) -> Axis:
    """Return an axis between round numbers that covers the amounts. Whole numbers get whole ticks."""
    low, high = min(amounts), max(amounts)
    least_step = ((high - low) or abs(high) or Decimal(1)) / _MOST_STEPS
    unit = next((seconds for seconds in (3600, 60) if write_duration and 2 * least_step >= seconds), 1)
    power = unit * Decimal(1).scaleb((least_step / unit).adjusted())
    if power < 1 and all(amount == int(amount) for amount in amounts):
        power = Decimal(1)
    steps = (power * multiple for multiple in (1, 2, 5, 10, 20, 50))
    step = next(one for one in steps if math.ceil(high / one) - math.floor(low / one) <= _MOST_STEPS)
    ticks = [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    texts = map(write_duration, ticks) if write_duration else _briefly(ticks, step)
    return Axis(ticks[0], ticks[-1], list(zip(ticks, texts, strict=True)))


def _briefly(ticks: Sequence[Decimal], step: Decimal) -> list[str]:
    """Write ticks in one short style for the whole axis: 0, 0.5M, 1M."""
    size = max(map(abs, ticks)).adjusted()
    exponent = max((one for one in _SUFFIXES if one <= min(size, step.adjusted() + 1) and size > 3), default=0)
    texts = [f"{tick.scaleb(-exponent).normalize():,f}{_SUFFIXES[exponent]}" if tick else "0" for tick in ticks]
    return texts if max(map(len, texts)) <= _LONGEST_TICK else [f"{tick.normalize():g}" for tick in ticks]
