"""Totals, averages and medians: "the average attendance across all games was 5,032"."""

from collections.abc import Iterator

from tablelogic.claims.tools.composer import Composer
from tablelogic.claims.tools.drafter import Draft, Drafter
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.profile import Profile
from tablelogic.claims.tools.terms import UNKNOWN_NOUN
from tablelogic.claims.tools.verdict import Fault
from tablelogic.claims.tools.voice import Voice
from tablelogic.english.degrees import Degree
from tablelogic.english.tagging.attachment import is_about
from tablelogic.english.tagging.reading import Cue
from tablelogic.language.forms import Node, call
from tablelogic.language.operators import Family

# The words that the rules write, the plainest first, and others that a sentence may have.
_WORDS = {
    Family.AVG: ("average average mean", "averaged averages averaging avg"),
    Family.SUM: (
        "total combined",
        "totals totaled totalled totaling totalling sum altogether together cumulative aggregate",
    ),
    Family.MEDIAN: ("median", ""),
}


def phrase(node: Node, voice: Voice) -> str:
    column, words = voice.column(node), _WORDS[node.operator.family][0].split()
    if (word := voice.choose_length(*words)) in column.words:
        word = next((other for other in words if other != word), word)
    scope = f"across all {voice.nouns()}" if voice.is_whole_table(node.rows) else f"for {voice.described(node.rows)}"
    is_evident = voice.noun == UNKNOWN_NOUN and voice.is_whole_table(node.rows)
    return f"the {word} {column.noun}" + ("" if is_evident else f" {scope}")


def check(node: Node, inspector: Inspector, statistic: Family | None = None) -> Positions:
    """`statistic` is given for a grouping."""
    statistic = statistic or node.operator.family
    said, reading = inspector.visit(node.rows), inspector.reading
    found = {family: reading.free(" ".join(words).split()) for family, words in _WORDS.items()}
    own = found.pop(statistic)
    # "The average total" is an average.
    if not (own := [at for at in own if statistic is not Family.SUM or not any(at - 1 in o for o in found.values())]):
        return said | inspector.report_unsaid(node)
    if not (own := [at for at in own if is_about(reading, Cue(at, Degree(0, "")), node.column)]):
        return said | inspector.report(Fault.COLUMN, node, f"the {statistic} is not said of {node.column!r}")
    return said | inspector.use(own[:1])


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    if profile.is_amount and len(drafter.counts(profile, scope)) > 1:
        for name in drafter.dice("aggregate", profile, scope).sample(["avg", "sum"], 2) if profile.adds_up else ["avg"]:
            if figure := drafter.stated(value := call(name, scope, profile.name)):
                yield Draft(figure, (value,))


def compose(composer: Composer) -> Node:
    rows = composer.scope()
    return composer.stated(call(composer.rng.choice(("avg", "sum")), rows, composer.column("is_amount").name))
