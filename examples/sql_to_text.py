"""Train T5 to write the question that a SQL query answers, with the query's syntax tree as the structure mask.

    python examples/sql_to_text.py DATA_DIR [--no-mask] [--seed 1]

DATA_DIR holds train.sql, train.en, test.sql and test.en, with one query or question on each line.
"""

import argparse
import json
import re
import shutil
from pathlib import Path
from random import Random

import sacrebleu
import sqlglot
import torch
from sqlglot import exp
from transformers import AutoTokenizer, DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments, set_seed

from logic2text import DataCollatorWithStructureMask, StructureMaskedT5ForConditionalGeneration, tree_structure

CARD = """# Questions from SQL

`{backbone}`, trained by `sql_to_text.py`. Test scores: {scores}. With the logic2text package, run this in its folder:

```python
from sql_to_text import encode
from logic2text import DataCollatorWithStructureMask
from transformers import AutoModel, AutoTokenizer

model, tokenizer = AutoModel.from_pretrained("."), AutoTokenizer.from_pretrained(".")
batch = DataCollatorWithStructureMask(tokenizer)([encode(tokenizer, "SELECT name FROM clubs WHERE points > 40")])
{drop_mask}print(tokenizer.decode(model.generate(**batch)[0], skip_special_tokens=True))
```
"""


def query_graph(query: str) -> tuple[str, list[tuple[int, int]], list[list[int]]]:
    """Return the query as sqlglot prints it, each node's span in that text, and each node's parents."""
    root = sqlglot.parse_one(query, "mysql")  # this dialect reads "text" as a string
    text = root.sql().lower()
    nodes, spans, parents = [root], [(0, len(text))], [[]]
    for index, node in enumerate(nodes):  # the list grows as the loop runs
        if isinstance(node, exp.Column | exp.Table):
            continue
        start, end = spans[index]
        rest = text[start:end]
        for child in sorted(node.iter_expressions(), key=lambda child: -len(child.sql())):
            if found := re.search(rf"(?<![\w.]){re.escape(child.sql().lower().strip())}(?![\w.])", rest):
                rest = rest[: found.start()] + "\0" * len(found[0]) + rest[found.end() :]  # siblings never overlap
                nodes.append(child)
                spans.append((start + found.start(), start + found.end()))
                parents.append([index])
    # The column in `T1.name` has a second parent: the table that T1 stands for.
    tables = {(id(n.parent_select), n.alias_or_name.lower()): i for i, n in enumerate(nodes) if type(n) is exp.Table}
    for index, node in enumerate(nodes):
        if isinstance(node, exp.Column) and (key := (id(node.parent_select), node.table.lower())) in tables:
            parents[index].append(tables[key])
    return text, spans, parents


def encode(tokenizer, query: str, question: str | None = None) -> dict:
    text, spans, parents = query_graph(query)
    return {**tokenizer(text, text_target=question), "structure": tree_structure(tokenizer, text, spans, parents)}


def read_split(folder: Path, split: str) -> list[tuple[str, str]]:
    queries, questions = ((folder / f"{split}.{suffix}").read_text("utf-8").splitlines() for suffix in ("sql", "en"))
    return list(zip(queries, questions, strict=True))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--backbone", default="google-t5/t5-small")
    parser.add_argument("--mask", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--steps", type=int, default=1000, help="of 16 examples each (default: 1000)")
    parser.add_argument("--test-size", type=int, help="score only this many test queries, the same in every run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bf16", action="store_true")
    parser.add_argument("--output-dir", type=Path, default=Path("outputs/sql"))
    options = parser.parse_args(arguments)

    set_seed(options.seed)
    tokenizer = AutoTokenizer.from_pretrained(options.backbone)
    model = StructureMaskedT5ForConditionalGeneration.from_pretrained(
        options.backbone, use_structure_mask=options.mask, dropout_rate=0.0
    )
    model.get_input_embeddings().requires_grad_(False)
    model.generation_config.update(max_new_tokens=48)
    train, test = read_split(options.data_dir, "train"), read_split(options.data_dir, "test")
    test = Random(0).sample(test, len(test))[: options.test_size]
    test.sort(key=lambda pair: len(pair[0]))  # batches of like length need little padding
    train_set, test_set = ([encode(tokenizer, *pair) for pair in split] for split in (train, test))
    for features in [] if options.mask else train_set + test_set:
        del features["structure"]

    settings = Seq2SeqTrainingArguments(
        options.output_dir,
        seed=options.seed,
        max_steps=options.steps,
        learning_rate=6e-4,
        warmup_steps=0.05,
        per_device_train_batch_size=16,
        per_device_eval_batch_size=32,
        train_sampling_strategy="group_by_length",
        bf16=options.bf16,
        use_cpu=not torch.accelerator.is_available(),
        save_strategy="no",
        predict_with_generate=True,
        use_cache=True,
    )
    collator = DataCollatorWithStructureMask(tokenizer) if options.mask else DataCollatorForSeq2Seq(tokenizer)
    trainer = Seq2SeqTrainer(model, settings, collator, train_set, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()

    settings.train_sampling_strategy = "sequential"  # grouping by length would reorder the predictions too
    tokens = trainer.predict(test_set).predictions[: len(test)].clip(min=0)  # the Trainer pads with -100
    written, references = tokenizer.batch_decode(tokens, skip_special_tokens=True), [[text for _, text in test]]
    metrics = {"BLEU": sacrebleu.BLEU(lowercase=True), "chrF": sacrebleu.CHRF(lowercase=True)}
    scores = {name: round(metric.corpus_score(written, references).score, 2) for name, metric in metrics.items()}
    rows = [json.dumps({"query": q, "question": r, "text": t}) for (q, r), t in zip(test, written, strict=True)]
    (options.output_dir / "predictions.jsonl").write_text("\n".join(rows) + "\n", "utf-8")
    drop_mask = "" if options.mask else 'del batch["structure_mask"]  # this model is trained without it\n'
    card = CARD.format(backbone=options.backbone, scores=scores, drop_mask=drop_mask)
    (options.output_dir / "README.md").write_text(card, "utf-8")
    shutil.copy(__file__, options.output_dir)
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
