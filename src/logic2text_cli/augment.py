"""Write counterfactual training data as JSON Lines."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import trange

from logic2text_cli import options as shared
from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT, EDIT_TYPES
from tablelogic.counterfactual.mixture import STRATEGIES, Mixture
from tablelogic.io.corpora import read_corpus
from tablelogic.io.outputs import opened
from tablelogic.io.records import Record, read_records


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--input", type=Path, help="records with logic_str and sent (default: Logic2Text's training set)"
    )
    add_mixture(parser)
    shared.add_data_dir(parser)
    shared.add_record_options(parser)
    shared.add_output(parser)


def add_mixture(parser: Any) -> None:
    """Add the options that choose an augmentation."""
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--strategy", choices=STRATEGIES, type=str.lower, default="mix", help="how headers are replaced (default: mix)"
    )
    kind.add_argument(
        "--edits", help=f"typed edits with their shares, as in header=2,value=1, or all: {', '.join(EDIT_TYPES)}"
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


def mixture_of(records: Sequence[Record], options: Namespace) -> Mixture:
    """Build the augmentation that the options ask for."""
    return Mixture(records, options.strategy, options.ratio, options.seed, options.edits, options.omission_weight)


def examples(mixture: Mixture) -> Iterator[dict[str, Any]]:
    """Yield one epoch's records, with a progress bar."""
    return map(mixture.example, trange(len(mixture), desc="Augmenting", unit="record", delay=2))


def run(options: Namespace) -> None:
    if options.input:
        records = read_records(options.input, ["sent"], options.encoding, fields=options.fields)
    else:
        records = read_corpus("logic2text", "train", options.data_dir)
    mixture = mixture_of(records, options)
    summary = f"Wrote {len(mixture.originals):,} originals and {mixture.counterfactual_count:,} counterfactuals"
    eligible = len(mixture.edits.pairs if mixture.edits else mixture.eligible)
    with opened(options.output) as stream:
        stream.writelines(f"{shared.as_json(example)}\n" for example in examples(mixture))
        stream.flush()
        print(summary + (f", made from the {eligible:,} eligible records." if options.ratio else "."), file=sys.stderr)
