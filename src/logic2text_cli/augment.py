"""Write counterfactual training data as JSON Lines."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared
from tablelogic.corpora import read_corpus
from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT, EDIT_TYPES, read_shares
from tablelogic.counterfactual.mixture import STRATEGIES, Mixture
from tablelogic.records import read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--input", type=Path, help="records with logic_str and sent (default: Logic2Text's training set)"
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--edits", help=f"typed edits with their shares, as in header=2,value=1, or all: {', '.join(EDIT_TYPES)}"
    )
    kind.add_argument(
        "--strategy", choices=STRATEGIES, type=str.lower, default="mix", help="how headers are replaced (default: mix)"
    )
    parser.add_argument(
        "--ratio", type=float, default=1.0, help="counterfactuals for each original; inf for them alone (default: 1)"
    )
    parser.add_argument(
        "--omission-weight",
        type=float,
        default=DEFAULT_OMISSION_WEIGHT,
        help="with --edits, what a sentence counts for if it leaves a column unnamed (default: %(default)s)",
    )
    shared.add_seed(parser, "of the edits")
    shared.add_data_dir(parser)
    shared.add_encoding(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from tqdm import trange

    shares = None if options.edits is None else read_shares(options.edits)
    if options.input:
        records = read_records(options.input, ["sent"], options.encoding)
    else:
        records = read_corpus("logic2text", "train", options.data_dir)
    mixture = Mixture(records, options.strategy, options.ratio, options.seed, shares, options.omission_weight)
    indices = trange(len(mixture), desc="Writing", unit="record", delay=2)
    shared.write_lines((shared.as_json(mixture.example(index)) for index in indices), options.output)
    summary = f"Wrote {len(mixture.originals):,} originals and {mixture.counterfactual_count:,} counterfactuals"
    eligible = len(mixture.edits.pairs if mixture.edits else mixture.eligible)
    print(summary + (f", made from the {eligible:,} eligible records." if options.ratio else "."), file=sys.stderr)
