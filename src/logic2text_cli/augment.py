"""Write counterfactual training data as JSON Lines."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared
from tablelogic.corpora import read_corpus
from tablelogic.counterfactual.mixture import STRATEGIES, Mixture
from tablelogic.records import read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--input", type=Path, help="records with logic_str and sent (default: Logic2Text's training set)"
    )
    parser.add_argument(
        "--strategy", choices=STRATEGIES, type=str.lower, default="mix", help="how headers are replaced (default: mix)"
    )
    parser.add_argument(
        "--ratio", type=float, default=1.0, help="counterfactuals for each original; inf for them alone (default: 1)"
    )
    shared.add_seed(parser, "of the replacements")
    shared.add_data_dir(parser)
    shared.add_encoding(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from tqdm import trange

    if options.input:
        records = read_records(options.input, ["sent"], options.encoding)
    else:
        records = read_corpus("logic2text", "train", options.data_dir)
    mixture = Mixture(records, options.strategy, options.ratio, options.seed)
    indices = trange(len(mixture), desc="Writing", unit="record", delay=2)
    shared.write_lines((shared.as_json(mixture.example(index)) for index in indices), options.output)
    summary = f"Wrote {len(mixture.originals):,} originals and {mixture.counterfactual_count:,} counterfactuals"
    print(
        summary + (f", made from the {len(mixture.eligible):,} eligible records." if options.ratio else "."),
        file=sys.stderr,
    )
