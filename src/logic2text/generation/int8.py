"""A linear layer with 8-bit arithmetic, on oneDNN's kernels."""

import platform

import torch

_ACTIVATION_LIMIT = 127
_ZERO = 128
_TOLERANCE = 0.05


def is_supported(device: torch.device) -> bool:
    """The kernels are private to torch, so they are tried on a product whose result is known."""
    if device.type != "cpu" or platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    rows, weight = torch.arange(40.0 * 64).square().sin().view(40, 64).split([8, 32])
    rows[0], weight[0] = 1, 1  # the largest sum, which must not overflow
    exact = rows @ weight.T
    try:
        return bool(((Int8Linear(weight)(rows) - exact).norm(dim=1) < _TOLERANCE * exact.norm(dim=1)).all())
    except (AttributeError, RuntimeError, TypeError, ValueError):
        return False


class Int8Linear:
    """Each input row is scaled alone. That suits T5's outliers, and keeps a sentence independent of its batch.

    A norm's `gain` is applied to the rows before they are rounded, since it is what tames those outliers.
    """

    def __init__(self, weight: torch.Tensor, gain: torch.Tensor | float = 1.0) -> None:
        weight = weight.detach().float()
        # Inputs that meet large weights get more of the range.
        balance = weight.square().mean(dim=0).clamp(min=1e-12) ** 0.25
        weight, self._gain = weight / balance, gain * balance
        # Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights would overflow.
        limit = 127 if any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni"))) else 63
        self._scales = weight.abs().amax(dim=1).clamp(min=1e-12) / limit
        self._packed = torch.ops.onednn.qlinear_prepack((weight / self._scales[:, None]).round().to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        rows = rows * self._gain
        scales = rows.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-12).div_(_ACTIVATION_LIMIT)
        quantised = rows.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)  # the half makes the cast round
        product = torch.ops.onednn.qlinear_pointwise(
            quantised, 1.0, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales)
