"""Per-cluster counts of a classifier's predictions, and the metrics computed from them."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from pairaudit.examples import Cluster, Example, examples_of
from tablelogic.errors import InputError

METRIC_TITLES = {"accuracy": "accuracy", "consistency": "consistency", "f1": "F1"}
_ANY_BUT = "non-"


def require_known_labels(examples: Sequence[Example], known: Collection[str], coarser: bool = True) -> None:
    """Refuse a label that is not `known`. With `coarser`, HANS's "non-entailment" is known if "entailment" is."""
    for example in examples:
        if example.label not in known and not (coarser and example.label.removeprefix(_ANY_BUT) in known):
            raise InputError(
                f"{example.origin}: the label {example.label!r} is not among the training set's ({', '.join(known)}). "
                "Spell the labels alike in both."
            )


def counts_of(clusters: Sequence[Cluster], predictions: Sequence[str]) -> np.ndarray:
    """Return a row of counts for each cluster, so that a bootstrap keeps a seed with its revisions."""
    labels = sorted({example.label for example in examples_of(clusters)})
    numbers = {label: number for number, label in enumerate(labels)}
    coarse = next((label for label in labels if label.startswith(_ANY_BUT)), None)
    counts, remaining = np.zeros((len(clusters), 2 + 3 * len(labels)), dtype=np.int32), iter(predictions)
    for row, cluster in zip(counts, clusters, strict=True):
        right, predicted, actual = row[2:].reshape(3, -1)
        for example, label in zip(cluster.members, remaining, strict=False):
            if coarse and label not in numbers and _ANY_BUT + label != coarse:
                label = coarse
            actual[numbers[example.label]] += 1
            if label in numbers:
                predicted[numbers[label]] += 1
                right[numbers[label]] += label == example.label
        row[:2] = 1, right.sum() == actual.sum()
    return counts


def metrics_of(totals: np.ndarray) -> dict[str, float]:
    """Turn summed counts into scores from 0 to 100. Consistency counts wholly right clusters; F1 is macro-averaged."""
    right, predicted, actual = totals[2:].reshape(3, -1)
    seen = predicted + actual > 0
    return {
        "accuracy": float(100 * right.sum() / actual.sum()),
        "consistency": float(100 * totals[1] / totals[0]),
        "f1": float(100 * np.mean(2 * right[seen] / (predicted + actual)[seen])),
    }


def commonest_label(clusters: Sequence[Cluster]) -> list[str]:
    """Predict the commonest label for every example, as the control does."""
    labels = Counter(example.label for example in examples_of(clusters))
    return [labels.most_common(1)[0][0]] * labels.total()
