"""Compares tests of a model's certainty on a labelled reading, and chooses the guard's threshold.

    python benchmarks/default_model.py sheet guard OUT --model FOLDER   # then have OUT/sheet.md read
    python benchmarks/guard.py OUT FOLDER [--contrast] [--save]

The sheet must come from the model before it has a threshold. `--save` writes into its processor the pooling that keeps
the smallest share of wrong sentences, and its threshold. FOLDER may be "default".
"""

import argparse
from itertools import combinations
from pathlib import Path

import torch
from default_model import labelled
from tqdm import tqdm

from logic2text.generation.writer import Writer
from logic2text.loading import DEFAULT_MODEL, load_trained
from logic2text.runtimes.hypothesis import POOLINGS
from tablelogic import parse
from tablelogic.language.forms import Node, rewritten, texts_of, with_leaves
from tablelogic.language.operators import Kind

MAX_WRONG_SHARE, MIN_KEPT_SHARE = 0.02, 0.75
BATCH_SIZE = 32


def kept_sentences(folder, model):
    """The model's sentences that the guard passed, and the number of forms that were read."""
    items = [item for item in labelled(folder) if f"{model}, guarded" in item["sources"]]
    return [item for item in items if item["sources"][f"{model}, guarded"] == "model"], len(items)


def hypotheses_of(writer, items):
    """Each item with its sentence's hypothesis. In another batch, rounding changes a few, which are left out."""
    for start in tqdm(range(0, len(items), BATCH_SIZE), "Generating", disable=None):
        batch = items[start : start + BATCH_SIZE]
        for item, found in zip(batch, writer.search(list(map(writer.processor.encode, batch))), strict=True):
            texts = [writer.processor.restore(writer.processor.decode(one.tokens), item) for one in found]
            if item["text"] in texts:
                yield item, found[texts.index(item["text"])]


def counterfactuals(root):
    """The form with an operator reversed, a column renamed, or two columns exchanged."""
    for node in set(root.calls()):
        if node.direction:
            yield rewritten(root, {node: Node(node.operator.opposite.name, node.args)}.get)
    columns = texts_of(root, Kind.COLUMN)
    yield from (with_leaves(root, Kind.COLUMN, {column: "group"}) for column in columns)
    yield from (with_leaves(root, Kind.COLUMN, {one: other, other: one}) for one, other in combinations(columns, 2))


@torch.inference_mode()
def contrast(writer, item):
    """By how much the sentence is likelier under its own form than under the best of the form's edits."""
    root = parse(item["logic_str"]).root
    forms = [root, *(edited for edited in counterfactuals(root) if edited != root)]
    records = [{"topic": item["topic"], "logic_str": str(form), "sent": item["text"]} for form in forms]
    batch = writer.processor([record | {"style": "natural"} for record in records], return_tensors="pt")
    logits = writer.model(**batch.to(writer.model.device)).logits.float()
    own, *others = torch.nn.functional.cross_entropy(logits.mT, batch["labels"], reduction="none").sum(dim=1).tolist()
    return min(others, default=torch.inf) - own


def area_under_curve(scores, items):
    """The chance that a right sentence scores above a wrong one."""
    is_right, scores = torch.tensor([item["right"] for item in items]), torch.tensor(scores)
    return (scores[is_right, None] > scores[~is_right]).float().mean().item()


def cut(scores, items, forms):
    """The lowest threshold that leaves few enough wrong, but never one that keeps too few. Also what it keeps."""
    ranked = sorted(zip(scores, (not item["right"] for item in items), strict=True), reverse=True)
    while len(ranked) > MIN_KEPT_SHARE * forms and sum(wrong for _, wrong in ranked) > MAX_WRONG_SHARE * forms:
        ranked.pop()
    return ranked[-1][0], len(ranked), sum(wrong for _, wrong in ranked)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reading", type=Path)
    parser.add_argument("model")
    parser.add_argument("--contrast", action="store_true", help="also score against edited forms, which is slow")
    parser.add_argument("--save", action="store_true")
    options = parser.parse_args()
    folder = DEFAULT_MODEL if options.model == "default" else options.model
    writer = Writer(*load_trained(folder))
    items, forms = kept_sentences(options.reading, options.model)
    items.sort(key=lambda item: len(item["logic_str"]))
    kept = len(items)
    items, found = zip(*hypotheses_of(writer, items), strict=True)
    forms -= kept - len(items)
    tests = {pooling: [one.confidence(pooling) for one in found] for pooling in POOLINGS}
    if options.contrast:
        tests["contrast"] = [contrast(writer, item) for item in tqdm(items, disable=None)]
    print(f"Of {forms} forms the checker kept {len(items)}, and {sum(not item['right'] for item in items)} were wrong.")
    print("| Test | AUC | Threshold | Kept | Wrong |\n" + "|---" * 5 + "|")
    cuts = {name: cut(scores, items, forms) for name, scores in tests.items()}
    for name, (threshold, kept, wrong) in cuts.items():
        print(f"| {name} | {area_under_curve(tests[name], items):.2f} | {threshold:.3f} | {kept} | {wrong} |")
    if options.save:
        best = min(POOLINGS, key=lambda name: cuts[name][2] / cuts[name][1])
        writer.processor.confidence_pooling, writer.processor.min_confidence = best, round(cuts[best][0], 3)
        writer.processor.save_pretrained(folder)


if __name__ == "__main__":
    main()
