"""Training by recipe on the stock Trainer, as `examples/train.py` does it."""

from logic2text.training import run
from logic2text.training.dataset import CounterfactualDataset
from logic2text.training.recipe import Recipe

__all__ = ["CounterfactualDataset", "Recipe", "run"]
