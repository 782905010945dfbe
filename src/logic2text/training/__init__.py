"""What `examples/train.py` hands to the stock Trainer."""

from logic2text.training import run
from logic2text.training.dataset import CounterfactualDataset
from logic2text.training.recipe import Recipe

__all__ = ["CounterfactualDataset", "Recipe", "run"]
