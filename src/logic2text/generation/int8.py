"""A linear layer with 8-bit arithmetic, on oneDNN's kernels."""

import platform

import torch

_ACTIVATION_LIMIT = 127
# Without VNNI, x86 adds pairs of products in 16 bits, which full-range weights would overflow.
_WEIGHT_LIMIT = 127 if any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni"))) else 63
_ZERO = 128


def is_supported(device: torch.device) -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()


class Int8Linear:
    """Each input row is scaled alone. That suits T5's outliers, and keeps a sentence independent of its batch.

    A norm's `gain` is applied to the rows before they are rounded, since it is what tames those outliers.
    """

    def __init__(self, weight: torch.Tensor, gain: torch.Tensor | float = 1.0) -> None:
        weight = weight.detach().float()
        # Inputs that meet large weights get more of the range.
        balance = weight.square().mean(dim=0).clamp(min=1e-12) ** 0.25
        weight, self._gain = weight / balance, gain * balance
        self._scales = weight.abs().amax(dim=1).clamp(min=1e-12) / _WEIGHT_LIMIT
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
