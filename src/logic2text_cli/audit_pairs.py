"""What the edits in counterfactually augmented data vary, which biases they strengthen, and what to collect next."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from logic2text_cli import options as shared
from pairaudit.audit import TypedPair, build_audit, typed_pairs
from pairaudit.fields import Columns
from pairaudit.sets import PAIRED, SetName


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", help=f"a CSV, TSV or JSON Lines file of pairs, or one of {', '.join(PAIRED)}")
    parser.add_argument("--format", choices=("table", "json", "html"), default="table")
    parser.add_argument("--top", type=shared.positive, default=10, help="words in the table (default: 10)")
    parser.add_argument(
        "--edits", action=shared.Output, metavar="FILE", help="write each pair's type and spans as JSON Lines"
    )
    group = parser.add_argument_group("the file's columns, where their names are not the usual ones")
    repeatable: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMN"}
    group.add_argument("--text", help="the text; or give it twice, as for a premise and a hypothesis", **repeatable)
    group.add_argument("--label", metavar="COLUMN")
    group.add_argument("--pair-id", metavar="COLUMN", help="what a seed's row shares with its revisions' rows")
    group.add_argument(
        "--is-seed", metavar="COLUMN", help="1 for a seed, 0 for a revision (default: the seed is first)"
    )
    group.add_argument("--revised-text", help="for a pair on one row: one for each --text", **repeatable)
    group.add_argument("--revised-label", metavar="COLUMN", help="for a pair on one row")
    shared.add_data_dir(parser)
    shared.add_encoding(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from pairaudit.report import format_audit, render_audit

    columns = Columns(
        options.text, options.label, options.revised_text, options.revised_label, options.pair_id, options.is_seed
    )
    pairs = typed_pairs(SetName.parse(options.data).load(options.data_dir, columns, options.encoding))
    audit = build_audit(pairs)
    if options.edits:
        shared.write_lines(map(_as_line, pairs), options.edits)
    if options.format == "html":
        text = render_audit(audit, pairs, f"Audit of {Path(options.data).name}", options.top)
    else:
        text = json.dumps(audit, indent=2) if options.format == "json" else format_audit(audit, options.top)
    shared.write_lines([text], options.output)


def _as_line(pair: TypedPair) -> str:
    sides = {"seed": pair.seed._asdict(), "revision": pair.revision._asdict()}
    changes = [change._asdict() for change in pair.edit.changes]
    spans = [{"type": kind, **change._asdict()} for kind, change, _ in pair.spans]
    return shared.as_json({"type": pair.edit.type, "changes": changes, "spans": spans, **sides})
