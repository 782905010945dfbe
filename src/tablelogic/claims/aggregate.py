"""Totals, averages and medians: "the average attendance across all games was 5,032"."""

from collections.abc import Iterator
from dataclasses import replace

from tablelogic.claims.finding import MANY_EMPTY, Candidate, Lone
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.composer import Composer
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

# The words that the rules write, the plainest first.
_WORDS = {Family.AVG: "average average mean", Family.SUM: "total combined", Family.MEDIAN: "median"}
_AVERAGED = ("average ", "mean ", "median ")  # an average of these weighs its rows wrongly


def phrase(node: Node, builder: PhraseBuilder) -> str:
    column, words = builder.column(node), _WORDS[node.operator.family].split()
    word = builder.choose_length(*words)
    if (
        builder.has_table
        and column.noun.startswith(f"{word} ")
        and node.family is Family.SUM
        and not grouping_of(node.rows)
    ):
        column = replace(column, noun=column.noun.removeprefix(f"{word} "))
    elif word in (*column.words, column.noun.partition(" ")[0]):
        word = next((other for other in words if other != word), word)
    scope = (
        f"across all {builder.nouns()}" if builder.is_whole_table(node.rows) else f"for {builder.described(node.rows)}"
    )
    if builder.has_table and builder.noun == UNKNOWN_NOUN and builder.is_by_cell(node.rows):
        scope = builder.terms.placed(node.rows.column, node.rows.value.text)
    # Not "the total invoice value across all invoices".
    is_repeated = builder.has_table and node.family is Family.SUM and builder.noun in column.noun.split()
    is_evident = (builder.noun == UNKNOWN_NOUN or is_repeated) and builder.is_whole_table(node.rows)
    return f"the {word} {column.noun}" + ("" if is_evident else f" {scope}")


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for measure in aggregates.measures:
        part = aggregates.rows_for(measure)
        statistic, summary = aggregates.statistic(measure, part), aggregates.summary(part, measure)
        if statistic is None or aggregates.share_empty(part, measure) > MANY_EMPTY or aggregates.may_be_codes(measure):
            continue
        # Where groups cannot be pooled, each one's own figure is the first thing to tell.
        bonus = 0.4 if aggregates.pool.fixed and not aggregates.pool.counts_rows else 0
        is_average_of_averages = measure.name.startswith(_AVERAGED) or (
            aggregates.is_panel and not aggregates.is_series
        )
        if statistic is Family.AVG and not is_average_of_averages:
            yield Candidate("aggregation", Lone(call("avg", part.rows, measure.header)), [], 0.35 + bonus, (measure,))
        elif statistic is Family.SUM and measure.unit != "%" and (summary.low >= 0 or not measure.counted):
            worth = 0.45 if aggregates.label_in(part) else 0.7
            yield Candidate("aggregation", Lone(call("sum", part.rows, measure.header)), [], worth + bonus, (measure,))


def drafts(drafter: Drafter, profile: Profile, scope: Node) -> Iterator[Draft]:
    are_shares = profile.adds_up and profile.meaning.unit == "%" and scope == drafter.whole
    if profile.is_amount and not are_shares and (stats := drafter.stats(profile, scope)).least != stats.greatest:
        has_gaps = stats.filled < (1 - MANY_EMPTY) * len(drafter.rows(scope))
        rows = call("filter_filled", scope, profile.name) if has_gaps else scope
        for name in (
            drafter.rng_for("aggregate", profile, scope).sample(["avg", "sum"], 2) if profile.adds_up else ["avg"]
        ):
            if figure := drafter.stated(call(name, rows, profile.name)):
                yield Draft(figure, (call(name, scope, profile.name),))


def compose(composer: Composer) -> Node:
    rows = composer.scope()
    return composer.stated(call(composer.rng.choice(("avg", "sum")), rows, composer.column("is_amount").name))
