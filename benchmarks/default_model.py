"""How faithful a model is on fresh forms over validation tables, and how often the guard falls back to the rules.

    python benchmarks/default_model.py [--model FOLDER] [--forms 2000]

A form's shape is its tree of operators. It counts as held out if no example that the recipes train on has it.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random
from types import SimpleNamespace

from tqdm import trange

from logic2text.generation.writer import Writer
from logic2text.loading import DEFAULT_MODEL, load_trained
from logic2text.training import Recipe
from tablelogic import check, parse
from tablelogic.counterfactual.composition import compose
from tablelogic.counterfactual.mixture import Mixture
from tablelogic.evaluation.scores import METRIC_TITLES, score
from tablelogic.io.corpora import read_corpus
from tablelogic.writing import write

RECIPES = [
    Path(__file__).parents[1] / "examples" / "recipes" / f"{name}.yaml" for name in ("default", "default-closing")
]


def shape(node):
    return (node.text, *map(shape, node.args)) if node.args else None


def fresh_records(count):
    records, rng = read_corpus("logic2text", "validation"), Random(0)
    drawn = filter(None, (compose(records, rng) for _ in range(count)))
    return [{"topic": record["topic"], "logic_str": str(form)} for record, form in drawn]


def shapes_trained_on(recipe):
    records = read_corpus("logic2text", "train")
    mixture = Mixture(records, recipe.strategy, recipe.ratio, recipe.seed, recipe.edits, recipe.omission_weight)
    epochs = -(-recipe.steps * recipe.batch_size * recipe.gradient_accumulation // len(mixture))
    numbers = trange(epochs * len(mixture), desc="Redrawing the training set", disable=None)
    return {shape(parse(mixture.example(n % len(mixture), n // len(mixture))["logic_str"]).root) for n in numbers}


def written(writer, records):
    """For each record, the best beam and the guard's sentence."""
    proposals = writer.propose(records)
    kept = write(records, SimpleNamespace(propose=lambda _: proposals))
    return zip((beams[0] for beams in proposals), kept, strict=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--recipe", nargs="+", default=RECIPES, help="what the model was trained with")
    parser.add_argument("--forms", type=int, default=2000)
    options = parser.parse_args()
    writer = Writer(*load_trained(options.model))
    seen = set().union(*(shapes_trained_on(Recipe.load(path)) for path in options.recipe))

    records, counts = fresh_records(options.forms), {"all": Counter(), "of held-out shapes": Counter()}
    for record, (best, kept) in zip(records, written(writer, records), strict=True):
        verdicts = {"passed": check(record["logic_str"], best, record["topic"]).ok, "rules": kept.source == "rules"}
        counts["all"].update(forms=1, **verdicts)
        if shape(parse(record["logic_str"]).root) not in seen:
            counts["of held-out shapes"].update(forms=1, **verdicts)
    print("| Fresh forms | Count | Checker passes, no guard | Guard falls back |\n|---|---|---|---|")
    for name, count in counts.items():
        shares = [f"{100 * count[verdict] / max(count['forms'], 1):.1f}" for verdict in ("passed", "rules")]
        print(f"| {name} | {count['forms']:,} | {' | '.join(shares)} |")

    metrics = ("blec", "blec_star", "bleu")
    print(f"\n| With the guard | {' | '.join(map(METRIC_TITLES.get, metrics))} | Falls back |\n|---|---|---|---|---|")
    for name in ("logic2text", "lcd"):
        records = read_corpus(name, "test")
        kept = [sentence for _, sentence in written(writer, records)]
        scores = score(records, [sentence.text for sentence in kept])
        figures = [scores[metric]["score"] for metric in metrics]
        figures.append(100 * sum(sentence.source == "rules" for sentence in kept) / len(kept))
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
