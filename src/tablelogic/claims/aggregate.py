"""Totals, averages and medians: "the average attendance across all games was 5,032"."""

from collections.abc import Iterator
from decimal import Decimal

from tablelogic.claims.tools.composer import Composer
from tablelogic.claims.tools.drafter import Draft, Drafter
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.verdict import Fault
from tablelogic.claims.tools.voice import Voice
from tablelogic.english.degrees import Degree
from tablelogic.english.tagging.attachment import is_about
from tablelogic.english.tagging.reading import Cue
from tablelogic.english.words import plural
from tablelogic.execution.arithmetic import EXACT
from tablelogic.glossary.profile import Profile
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
    if (word := voice.choose(*words)) in column.words:
        word = next((other for other in words if other != word), word)
    scope = f"across all {plural(voice.noun)}" if voice.is_whole_table(node.rows) else f"for {voice.group(node.rows)}"
    return f"the {word} {column.noun} {scope}"


def check(node: Node, inspector: Inspector) -> Positions:
    said, reading = inspector.visit(node.rows), inspector.reading
    found = {family: reading.free(" ".join(words).split()) for family, words in _WORDS.items()}
    own = found.pop(node.operator.family)
    # "The average total" is an average.
    if not (own := [at for at in own if node.family is not Family.SUM or not any(at - 1 in o for o in found.values())]):
        return said | inspector.report_unsaid(node)
    if not (own := [at for at in own if is_about(reading, Cue(at, Degree(0, "")), node.column)]):
        return said | inspector.report(Fault.COLUMN, node, f"the {node.family} is not said of {node.column!r}")
    return said | inspector.use(own[:1])


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    if not profile.is_amount or len(drafter.counts(profile, scope)) < 2:
        return
    for name in drafter.dice("aggregate", profile, scope).sample(["avg", "sum"], 2) if profile.adds_up else ["avg"]:
        node = call(name, scope, profile.name)
        (exact,) = drafter.evaluator().evaluate(node).options
        # An average keeps three significant digits, or its whole part if that has more.
        shown = exact if name == "sum" else EXACT.quantize(exact, Decimal(1).scaleb(min(0, exact.adjusted() - 2)))
        if shown == exact:
            shown = exact.normalize(EXACT) if exact == int(exact) else exact
        yield Draft(call("eq" if shown == exact else "round_eq", node, profile.column.write(shown)))


def compose(composer: Composer) -> Node:
    rows = composer.scope()
    return composer.stated(call(composer.rng.choice(("avg", "sum")), rows, composer.column("is_amount").name))
