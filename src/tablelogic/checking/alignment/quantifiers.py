"""Aligns "all", "most" and "only"."""

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.filters import align_test
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.bounds import bound_on
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.verdict import ProblemKind
from tablelogic.glossary.headers import NO_COLUMN
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation

_WEAKENING_ALL = lexicon.words("checker.weakening_all")


def align_quantifier(node: Node, aligner: Aligner) -> Positions:
    said, sentence = aligner.visit(node.rows), aligner.sentence
    if node.family is Family.MOST:
        aligner.repeatable_cues.add(CueKind.MOST)
        said |= aligner.match_cue(node, sentence.cues(CueKind.MOST), wrong=sentence.cues(CueKind.ALL))
        said |= align_test(node, aligner)
        _require_test_as_predicate(node, aligner)
        return said
    cues = [cue for cue in sentence.cues(CueKind.ALL) if _WEAKENING_ALL.isdisjoint(sentence.texts(cue.at - 2, cue.at))]
    said |= align_test(node, aligner)  # first, as the "no" of "no club had" also negates the test
    aligner.repeatable_cues.add(CueKind.ALL)
    negations = {cue.at for cue in aligner.negations()}
    said |= aligner.match_cue(node, [cue for cue in cues if cue.at not in negations], wrong=sentence.cues(CueKind.MOST))
    if node.relation is not Relation.NOT_EQ:  # "no late order was Lark's" is as true the other way round
        _require_test_as_predicate(node, aligner)
    return said


def _require_test_as_predicate(node: Node, aligner: Aligner) -> None:
    """Require the test after the verb: "most late orders were Lark's" is not "most of Lark's were late"."""
    sentence, word, test = aligner.sentence, aligner.operator_spans.get(node), aligner.literal_spans.get(node)
    if word and test and word < test:
        verb = sentence.main_verb_after(word[-1])
        if verb is not None and verb > test[-1]:
            aligner.report(
                ProblemKind.SIDES, node, f"{node.value.text!r} is said of the rows, not claimed of them", test
            )


def align_only(node: Node, aligner: Aligner) -> Positions:
    said, sentence = aligner.visit(node.rows), aligner.sentence
    # Not "more than one" or "only three", though "only 1998" may name the row.
    words = [at for at in sentence.positions("1") if at not in aligner.used and _is_just_one(aligner, at)]
    words += [at for at in sentence.positions("only") if at + 1 in sentence.in_value or at + 1 in sentence.in_caption]
    # "No club but Hull".
    if sentence.positions("but", "except", "other") and sentence.positions("no", "nobody", "none"):
        for cue in aligner.negations():
            if sentence.text(cue.words[0]) in ("no", "nobody", "except", "other"):
                words += cue.words
    aligner.repeatable_cues.add(CueKind.ONLY)
    said |= aligner.match_cue(node, [*sentence.cues(CueKind.ONLY), *(Cue(CueKind.ONLY, (at,)) for at in words)])
    aligner.mark_used(words)
    return said


def _is_just_one(aligner: Aligner, at: int) -> bool:
    """Return whether a "one" claims uniqueness: "there was one club that did", not "Hull was one club that did"."""
    sentence = aligner.sentence
    if at in sentence.quoted or sentence.tokens[at].is_ordinal or bound_on(sentence, (at,), NO_COLUMN, aligner.used):
        return False
    return sentence.text(at - 1) not in ("was", "is") or sentence.text(at - 2) == "there"
