"""The tab that audits pairs."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from logic2text_app.file_tab import FileTab, Job, macros
from logic2text_app.messages import flags_in
from logic2text_app.questions import ENCODING, Question, options_from
from logic2text_app.uploads import PAIR_EXAMPLES
from pairaudit.audit import build_audit, typed_pairs
from pairaudit.fields import Columns
from pairaudit.report import render_audit
from pairaudit.user_files import read_clusters
from tablelogic import InputError, Table
from tablelogic.errors import collected_warnings, warn

_ZONE = "pairs"
_WORDS_SHOWN = 10
_COLUMN_FLAGS = {"--text", "--label", "--revised-text", "--revised-label", "--pair-id", "--help"}
_TEXT = Question("text", "Which column has the text?")
_SECOND_TEXT = Question("second_text", "Which has a second text, such as a hypothesis, if any?")
_LABEL = Question("label", "Which column has the label?")
_LAYOUT = Question(
    "layout",
    "Where is each revision?",
    choices={
        "same_row": "On its original's row, in other columns",
        "next_row": "On the row below its original",
        "shared_id": "On a row that shares an ID with its original",
    },
)
_REVISED_TEXT = Question("revised_text", "Which column has the revised text?")
_REVISED_SECOND_TEXT = Question("revised_second_text", "Which has the revised second text?")
_REVISED_LABEL = Question("revised_label", "Which column has the revised label?")
_PAIR_ID = Question("pair_id", "Which column has the ID?")


def _audit(job: Job) -> None:
    path, answers = job.paths[_ZONE], job.answers(_ZONE)
    options, questions = options_from([ENCODING], answers), _column_questions(answers)
    given = {one.option: answers[one.option] for one in questions if answers.get(one.option)}
    with job.asking(_ZONE, [ENCODING]):
        if given:
            _ask_for_columns(job, questions)
            # With some columns left to a guess, rows that are no pairs could be read as pairs.
            if any(one.option not in given for one in questions if one is not _SECOND_TEXT):
                warn("The report will appear once you have said where the texts, the labels and the revisions are.")
                return
        try:
            pairs = typed_pairs(read_clusters(path, _columns_from(given), **options))
        except InputError as error:
            if not given and _COLUMN_FLAGS.intersection(flags_in(str(error))):
                _ask_for_columns(job, questions)
            raise
    name, page = (
        f"{path.stem}.audit.html",
        render_audit(build_audit(pairs), pairs, f"Audit of {path.name}", _WORDS_SHOWN),
    )
    job.html, job.downloads = macros.report(name, page), {name: page}


def _column_questions(answers: Mapping[str, str]) -> list[Question]:
    questions = [_TEXT, _SECOND_TEXT, _LABEL, _LAYOUT]
    if answers.get(_LAYOUT.option) == "shared_id":
        questions.append(_PAIR_ID)
    elif answers.get(_LAYOUT.option) == "same_row":
        questions.append(_REVISED_TEXT)
        if answers.get(_SECOND_TEXT.option):
            questions.append(_REVISED_SECOND_TEXT)
        questions.append(_REVISED_LABEL)
    return questions


def _ask_for_columns(job: Job, questions: list[Question]) -> None:
    """Offer the file's columns to choose from. Where it is no plain table, their names are typed."""
    names = {}
    with suppress(InputError), collected_warnings():
        names = {
            name: name for name in Table.read(job.paths[_ZONE], **options_from([ENCODING], job.answers(_ZONE))).header
        }
    job.questions[_ZONE] = [one if one.choices else replace(one, choices=names) for one in questions]


def _columns_from(given: Mapping[str, str]) -> Columns:
    def names(*questions: Question) -> list[str]:
        return [given[one.option] for one in questions if one.option in given]

    return Columns(
        texts=names(_TEXT, _SECOND_TEXT),
        label=given.get(_LABEL.option),
        revised_texts=names(_REVISED_TEXT, _REVISED_SECOND_TEXT),
        revised_label=given.get(_REVISED_LABEL.option),
        pair_id=given.get(_PAIR_ID.option),
    )


AUDIT = FileTab(
    "audit",
    "A counterfactual pair is a labelled text and a revision of it that has another label. "
    "See which kinds of edit your pairs lack, and which biases they strengthen. The example has the columns "
    "text, label, revised_text and revised_label; if yours are others, the page asks.",
    {_ZONE: "Drop your pairs here, or click to choose"},
    (".csv", ".tsv", ".json", ".jsonl"),
    list(PAIR_EXAMPLES),
    _audit,
)
