"""Layers with 8-bit arithmetic, on oneDNN's kernels.

Each input row is scaled alone. That suits T5's outliers, and keeps a sentence independent of its batch. Passes over
the rows cost as much as the products, so every factor that can wait is folded into a row's scale or the weights.
"""

import platform

import torch
from torch import Tensor
from torch.nn import functional

_TOLERANCE = 0.05
_SPARE_OUTPUTS = 64


def is_supported(device: torch.device) -> bool:
    """Return whether the int8 kernels, which are private to torch, give known products rightly on this device."""
    if device.type != "cpu" or platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    rows, weight = torch.arange(40.0 * 64).square().sin().view(40, 64).split([8, 32])
    rows[0], weight[0] = 1, 1  # the largest sum, which must not overflow
    exact = rows @ weight.T
    try:
        found = (Int8Linear(weight)(rows), exact), (torch.mul(*_Product(weight, relu=True)(rows)), exact.relu())
        return all(((ours - true).norm(dim=1) < _TOLERANCE * true.norm(dim=1)).all() for ours, true in found)
    except (AttributeError, RuntimeError, TypeError, ValueError):
        return False


class _Product:
    """An int8 matrix product. A call overwrites its rows, and returns the result and each row's pending scale."""

    def __init__(self, weight: Tensor, signed: bool = True, relu: bool = False) -> None:
        self._signed, self._activation = signed, "relu" if relu else "none"
        zero, self._range = 128 if signed else 0, torch.tensor(127.0 if signed else 255.0)
        self._offset = torch.tensor(zero + 0.5)  # the half makes the cast round
        has_vnni = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni")))
        # Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights would overflow. Each call then
        # also repacks the weights, which takes twice as long if their width is a round number of cache sets.
        limit, spare = (127, 0) if has_vnni else (63, _SPARE_OUTPUTS)
        self._size, weight = len(weight), functional.pad(weight, (0, 0, 0, spare))
        scales = weight.abs().amax(dim=1).clamp(min=1e-12) / limit
        rounded = (weight / scales[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        # A bias takes the rows' zero off again. Given the zero itself, the kernel may sum the weights at each call.
        self._weight = packed, scales, torch.zeros(len(weight), dtype=torch.long), -zero * scales * rounded.sum(dim=1)
        self._kernel = torch.ops.onednn.qlinear_pointwise.default

    def __call__(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        # A row of zeros is rounded to anything, and its factor of zero mends that.
        factors = (rows.abs() if self._signed else rows).amax(dim=-1, keepdim=True).div_(self._range)
        # Only the casts by way of 16 bits are vectorised.
        rounded = rows.div_(factors).add_(self._offset).to(torch.int16).to(torch.uint8)
        options: tuple[object, ...] = 1.0, 0, torch.float32, self._activation, [], ""
        return self._kernel(rounded, 1.0, 0, *self._weight, *options)[:, : self._size], factors

    def after_norm(self, hidden: Tensor, gain: Tensor) -> tuple[Tensor, Tensor]:
        """Multiply rows that are scaled to unit length. For T5's norm, `gain` must include the root of their size."""
        product, factors = self(hidden * gain)
        return product, factors.div_(torch.linalg.vector_norm(hidden, dim=-1, keepdim=True))


def _balance(weight: Tensor) -> Tensor:
    """Return a scale for each input feature, so that those that meet large weights get more of the range."""
    return weight.square().mean(dim=0).clamp(min=1e-12) ** 0.25


class Int8Linear:
    """An int8 linear layer. A norm's `gain` is applied before the rows are rounded, since it tames their outliers."""

    def __init__(self, weight: Tensor, gain: Tensor | float = 1.0) -> None:
        weight = weight.detach().float()
        balance = _balance(weight)
        self._product, self._gain = _Product(weight / balance), gain * balance
        self._normed_gain = self._gain * weight.shape[1] ** 0.5

    def __call__(self, rows: Tensor) -> Tensor:
        return Tensor.mul_(*self._product(rows * self._gain))

    def after_norm(self, hidden: Tensor) -> Tensor:
        return Tensor.mul_(*self._product.after_norm(hidden, self._normed_gain))

    def add_to(self, hidden: Tensor, rows: Tensor) -> None:
        hidden.addcmul_(*self._product(rows * self._gain))


class Int8ReluLayer:
    """An int8 feed-forward layer that adds its output to its input. Positive scales can wait until after ReLU."""

    def __init__(self, widen: Tensor, gain: Tensor, narrow: Tensor) -> None:
        widen, narrow = widen.detach().float(), narrow.detach().float()
        outer, inner = _balance(widen), _balance(narrow)
        self._gain = gain * outer * widen.shape[1] ** 0.5
        self._widen = _Product(widen / outer * inner[:, None], relu=True)
        self._narrow = _Product(narrow / inner, signed=False)

    def __call__(self, hidden: Tensor) -> None:
        wide, earlier = self._widen.after_norm(hidden, self._gain)
        product, factors = self._narrow(wide)
        hidden.addcmul_(product, factors.mul_(earlier))


class Int8GatedGeluLayer:
    """An int8 feed-forward layer, as in Flan-T5, that adds its output to its input. Only the gate needs its scale."""

    def __init__(self, gate: Tensor, value: Tensor, gain: Tensor, narrow: Tensor) -> None:
        widen, narrow = torch.cat([gate, value]).detach().float(), narrow.detach().float()
        outer, inner = _balance(widen), _balance(narrow)
        widen[len(gate) :] *= inner[:, None]
        self._gain = gain * outer * widen.shape[1] ** 0.5
        self._widen, self._narrow = _Product(widen / outer), _Product(narrow / inner)

    def __call__(self, hidden: Tensor) -> None:
        wide, earlier = self._widen.after_norm(hidden, self._gain)
        gate, value = wide.chunk(2, dim=-1)
        # The exact GELU has a kernel three times as fast as its tanh form's, and they differ by less than the rounding.
        product, factors = self._narrow(functional.gelu(gate * earlier).mul_(value))
        hidden.addcmul_(product, factors.mul_(earlier))
