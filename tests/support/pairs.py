"""Invented stand-ins for the public sets of pairs, laid out as those are."""

import csv
import json

from pairaudit.sources import TYPED_FILES, UNPAIRED

NLI = ("entailment", "contradiction", "neutral")
SEED = "a red dog runs"
REVISED = {
    "negation": "a red dog never runs",
    "quantifier": "two red dogs runs",
    "lexical": "a red cat runs",
    "insert": "a big red dog runs",
    "delete": "a dog runs",
    "resemantic": "a red dog is in the house",
}


def write_rows(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
        else:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows([header, *rows])


def write_public_sets(folder):
    header, edits = ("sentence1", "sentence2", "gold_label"), list(REVISED.values())
    for part in ("train", "dev", "test"):
        seeds = [(f"{part} {n}", SEED, NLI[n % 3]) for n in range(18)]
        write_rows(folder / f"cad/snli/original/{part}.tsv", header, seeds)
        for shift, side in enumerate(("premise", "hypothesis")):
            rows = [(f"{part} {n // 2}", edits[(n + 2 * shift + 2) % 6], NLI[(n // 2 + 1) % 3]) for n in range(36)]
            write_rows(folder / f"cad/snli/revised_{side}/{part}.tsv", header, rows)
    write_rows(folder / "cad/snli_by_type/train_seed_1400.csv", header, [(f"s{n}", SEED, NLI[n % 3]) for n in range(9)])

    for source, parts in TYPED_FILES.items():
        labels, name = ((True, False), "boolq") if source == "boolq" else (NLI, "snli")
        columns = ("passage", "question", "hard_label") if source == "boolq" else header
        for part, kinds in parts.items():
            for kind in kinds:
                texts = (SEED, REVISED[kind])
                rows = [(f"{part} {kind} {n // 2}", texts[n % 2], labels[n % len(labels)]) for n in range(6)]
                file = f"cad/{name}_by_type/{part}_paired_{kind}{'_1400' * (part == 'train')}.csv"
                write_rows(folder / file, columns, rows)

    for name, source in UNPAIRED.items():
        if name == "multirc":
            columns = ("paragraph", "question", "answer", "label")
            rows = [(f"story {n // 2}", SEED, ("Yes.", "no")[n % 2], int(n % 4 in (0, 3))) for n in range(8)]
        elif name.startswith("boolq"):
            columns, rows = ("question", "passage", "answer"), [(SEED, f"{name} {n}", n % 2 == 0) for n in range(40)]
        else:
            labels = ("entailment", "non-entailment") if name == "hans" else NLI
            columns = ("premise", "hypothesis", "label")
            rows = [(f"{name} {n}", "it is not so", labels[n % len(labels)]) for n in range(40)]
        write_rows(folder / f"ood/{source.file}.jsonl", columns, rows)
