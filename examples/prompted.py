"""Prompt an instruction model with a few training examples, and report on a sample of Logic2Text's test set and of LCD.

    python examples/prompted.py

Run the same command again to go on after a stop.
"""

import argparse
import hashlib
import json
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from random import Random

from tqdm.auto import tqdm
from transformers import GenerationConfig, Pipeline, pipeline

from logic2text.training.output_folder import cached_json
from logic2text_cli import options as shared
from logic2text_cli.evaluate import add_test_sets, read_test_sets
from tablelogic import InputError
from tablelogic.evaluation.report import build_report, format_report
from tablelogic.io.corpora import SPLITS, is_split, read_corpus
from tablelogic.io.records import Record, read_records

INSTRUCTION = "Write one sentence that says exactly what the logical form says of the table. Add nothing."
BATCH_SIZE = 8

Chat = list[dict[str, str]]


def chat_for(record: Record, shots: Sequence[Record]) -> Chat:
    def question(one: Record) -> dict[str, str]:
        return {"role": "user", "content": f"Table: {one.get('topic') or ''}\nForm: {one['logic_str']}"}

    turns = [turn for shot in shots for turn in (question(shot), {"role": "assistant", "content": shot["sent"]})]
    return [{"role": "system", "content": INSTRUCTION}, *turns, question(record)]


@cache
def load(model: str) -> Pipeline:
    generator = pipeline("text-generation", model, model_kwargs={"use_safetensors": True})
    if not generator.tokenizer.chat_template:
        raise InputError(f"{model} has no chat template. Name an instruction model.")
    generator.tokenizer.padding_side = "left"
    generator.tokenizer.pad_token = generator.tokenizer.pad_token or generator.tokenizer.eos_token
    return generator


def answers(model: str, max_new_tokens: int, chats: list[Chat]) -> list[str]:
    """Greedy, and each on one line."""
    greedy = GenerationConfig(max_new_tokens=max_new_tokens, do_sample=False)
    outputs = load(model)(chats, batch_size=len(chats), generation_config=greedy, return_full_text=False)
    return [" ".join(output["generated_text"].split()) for (output,) in outputs]


def sentences(records: Sequence[Record], shots: Sequence[Record], options: argparse.Namespace) -> list[str]:
    """Each batch is kept under the digest of all that it depends on."""
    written = []
    for start in tqdm(range(0, len(records), BATCH_SIZE), "Generating", unit="batch"):
        chats = [chat_for(record, shots) for record in records[start : start + BATCH_SIZE]]
        request = options.model, options.max_new_tokens, chats
        digest = hashlib.sha256(json.dumps(request).encode()).hexdigest()[:12]
        written += cached_json(options.output_dir / "batches" / f"{digest}.json", partial(answers, *request))
    return written


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="(default: %(default)s)")
    add("--train-file", default="train", help="a split or a file, for the prompt's examples (default: train)")
    add("--shots", type=shared.positive, default=4, help="examples in the prompt (default: 4)")
    add("-n", type=shared.positive, default=100, help="records drawn from each test set (default: 100)")
    add("--max-new-tokens", type=shared.positive, default=80, help="the longest sentence (default: 80)")
    add("--output-dir", type=Path, default=Path("outputs/prompted"), help="(default: %(default)s)")
    add_test_sets(parser)
    shared.add_data_dir(parser)
    shared.add_record_options(parser)
    shared.add_seed(parser, "of the examples and the sample")
    options = parser.parse_args(arguments)

    def drawn(records: Sequence[Record], count: int) -> list[Record]:
        return Random(options.seed).sample(records, min(count, len(records)))

    if is_split(options.train_file):
        train = read_corpus(*SPLITS[options.train_file], options.data_dir)
    else:
        train = read_records(options.train_file, require=["sent"], encoding=options.encoding, fields=options.fields)
    shots = drawn(train, options.shots)
    test_sets = {name: drawn(records, options.n) for name, records in read_test_sets(options).items()}
    predictions = {name: sentences(records, shots, options) for name, records in test_sets.items()}
    lines = [
        shared.as_json({"set": name, "logic_str": record["logic_str"], "text": text})
        for name, records in test_sets.items()
        for record, text in zip(records, predictions[name], strict=True)
    ]
    shared.write_lines(lines, options.output_dir / "predictions.jsonl")
    report = build_report(test_sets, predictions, options.model, options.seed, normalize=True)
    shared.write_lines([json.dumps(report, indent=2)], options.output_dir / "report.json")
    print(format_report(report))


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
