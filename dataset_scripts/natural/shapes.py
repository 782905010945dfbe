"""Random claims about a table: the composer's, more of its rare ones, and small ones for each analytic operator."""

from collections.abc import Callable
from random import Random

from tablelogic import Table
from tablelogic.claims import aggregate, comparison, count, extreme, lookup, quantified, unique
from tablelogic.claims.base import all_of
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import WHOLE_TABLE, Node, build, call, extreme_row
from tablelogic.language.operators import COUNT_COLUMN, Family, Period, Relation
from tablelogic.search.composer import Composer, DeadEndError
from tablelogic.search.profile import Profile
from tablelogic.search.stating import stated
from tablelogic.tables.columns import ColumnType


class KnownComposer(Composer):
    """Draws only on the given columns, as the glossary understands them."""

    def __init__(self, table: Table, rng: Random, columns: list[Profile]) -> None:
        super().__init__(table, rng)
        self._profiles = [one for one in columns if one.stats.distinct > 1]

    def afresh(self) -> "KnownComposer":
        self._used.clear()
        return self

    def such(self, fits: Callable[[Profile], object]) -> Profile:
        if not (fitting := [one for one in self._profiles if one.name not in self._used and fits(one)]):
            raise DeadEndError
        self._used.add((column := self.rng.choice(fitting)).name)
        return column

    def of_role(self, *roles: Role) -> Profile:
        return self.such(lambda one: one.meaning.role in roles)

    def some_rows(self) -> Node:
        return self.filter(WHOLE_TABLE, at_least=4) if self.rng.random() < 0.25 else WHOLE_TABLE

    def figure(self, value: Node) -> Node:
        """Rounded as `describe` would print it."""
        if (claim := stated(value, self.evaluator)) is None:
            raise DeadEndError
        return claim

    def two_values(self, column: Profile) -> list[str]:
        return [column.spelling(value) for value in self.rng.sample(list(column.stats.counts), 2)]


def pair(c: KnownComposer) -> list[Node]:
    """One measure, of two rows or of two groups."""
    measure = c.column("is_amount").name
    if c.rng.random() < 0.65:
        operator, by = "hop", c.such(lambda one: one.meaning.role in (Role.LABEL, Role.TIME))
    else:
        operator, by = c.rng.choice(("avg", "sum")), c.of_role(Role.CATEGORY)
    return [call(operator, call("filter_eq", WHOLE_TABLE, by.name, cell), measure) for cell in c.two_values(by)]


def difference(c: KnownComposer) -> Node:
    if c.rng.random() < 0.15:
        rows, column = c.some_rows(), c.column("is_amount").name
        return c.figure(call("diff", call("max", rows, column), call("min", rows, column)))
    return c.figure(call("diff", *pair(c)))


def any_quantified(c: KnownComposer) -> Node:
    relation = c.rng.choice([one for one in Relation if one is not Relation.ROUND_EQ])
    rows, column = c.scope(at_least=3, most_filters=1), c.column("ranks_rows" if relation.direction else "groups_rows")
    low = c.rng.choice((0.0, 0.2)) if relation.direction > 0 else c.rng.choice((0.6, 0.8))
    value = column.threshold(low, low + 0.2) if relation.direction else c.two_values(column)[0]
    claim = build(Family.ALL, relation, rows=rows, column=column.name, value=value)
    return claim if c.evaluator.evaluate(claim) else claim.changed(Family.MOST)


def negation(c: KnownComposer) -> Node:
    column = c.column("groups_rows")
    rows = call("filter_not_eq", c.some_rows(), column.name, c.two_values(column)[0])
    match c.rng.randrange(4):
        case 0:
            return c.figure(call("count", rows))
        case 1:
            return c.figure(call("avg", rows, c.column("is_amount").name))
        case 2:
            return c.fact(c.extreme_row(rows))
        case _:
            row = c.named(c.of_role(Role.LABEL), WHOLE_TABLE)
            return call("not_eq", call("hop", row, column.name), rows.value)


def between(c: KnownComposer) -> Node:
    column, closed = c.column("ranks_rows"), c.rng.choice(("", "_eq"))
    rows = call(f"filter_greater{closed}", WHOLE_TABLE, column.name, column.threshold(0.1, 0.4))
    rows = call(f"filter_less{closed}", rows, column.name, column.threshold(0.6, 0.9))
    return c.figure(call("count", rows) if c.rng.random() < 0.6 else call("avg", rows, c.column("is_amount").name))


def two_claims(c: KnownComposer) -> Node:
    simple = (count.compose, extreme.compose_value, aggregate.compose, quantified.compose, extreme.compose_row)
    return all_of([kind(c) for kind in c.rng.sample(simple, 2)])


def about(c: KnownComposer, rows: Node) -> Node:
    """A count, total or average of these rows."""
    if c.rng.random() < 0.55 and rows.family is not Family.TOP:
        return c.figure(call("count", rows))
    measure = c.such(lambda one: one.is_amount)
    return c.figure(call(c.rng.choice(("avg", "sum")) if measure.adds_up else "avg", rows, measure.name))


def median(c: KnownComposer) -> Node:
    return c.figure(call("median", c.scope(at_least=4, most_filters=1), c.column("is_amount").name))


def distinct(c: KnownComposer) -> Node:
    return c.figure(call("count_distinct", c.some_rows(), c.of_role(Role.CATEGORY).name))


def membership(c: KnownComposer) -> Node:
    column = c.such(lambda one: one.meaning.role is Role.CATEGORY and one.stats.distinct > 3)
    members = map(column.spelling, c.rng.sample(list(column.stats.counts), c.rng.choice((2, 2, 3))))
    return about(c, call("filter_in", WHOLE_TABLE, column.name, *members))


def gaps(c: KnownComposer) -> Node:
    column = c.such(lambda one: None in one.column.values)
    return about(c, call(c.rng.choice(("filter_empty", "filter_filled")), c.some_rows(), column.name))


def ends(c: KnownComposer) -> Node:
    measure, size = c.such(lambda one: one.is_amount), c.rng.choice((2, 3, 3, 5, 5, 10))
    if measure.stats.filled < 2 * size:
        raise DeadEndError
    rows = call(c.rng.choice(("top", "bottom")), WHOLE_TABLE, measure.name, str(size))
    if c.rng.random() < 0.4:
        return about(c, rows)
    total = call("sum" if measure.adds_up else "avg", rows, measure.name)
    is_share = measure.adds_up and c.rng.random() < 0.5
    return c.figure(call("share", total, total.changed(rows=WHOLE_TABLE)) if is_share else total)


def share(c: KnownComposer) -> Node:
    whole = c.some_rows()
    part = c.filter(whole, at_least=2)
    operator, *column = ("count",) if c.rng.random() < 0.6 else ("sum", c.column("adds_up").name)
    return c.figure(call("share", call(operator, part, *column), call(operator, whole, *column)))


def ratio(c: KnownComposer) -> Node:
    return c.figure(call("ratio", *pair(c)))


def change(c: KnownComposer) -> Node:
    time = c.such(lambda one: one.meaning.role is Role.TIME and one.ranks_rows)
    operator = "hop" if time.stats.distinct == time.stats.filled else c.rng.choice(("avg", "sum"))
    measure, cells = c.column("is_amount").name, map(time.spelling, sorted(c.rng.sample(list(time.stats.counts), 2)))
    sides = (call(operator, call("filter_eq", WHOLE_TABLE, time.name, cell), measure) for cell in cells)
    return c.figure(call("change", *sides))


def correlation(c: KnownComposer) -> Node:
    first = c.such(lambda one: one.is_amount and one.stats.filled > 9)
    second = c.such(lambda one: one.is_amount and not one.is_related_to(first.meaning))
    return c.figure(call("correlation", c.some_rows(), first.name, second.name))


def grouped(c: KnownComposer, rows: Node, by: str) -> Node:
    statistic = c.rng.choice(("count", "sum", "avg", "median"))
    column = [] if statistic == "count" else [c.column("adds_up" if statistic == "sum" else "is_amount").name]
    groups = call(f"group_{statistic}", rows, by, *column)
    if not 3 <= len(c.evaluator.rows(groups)) <= len(c.evaluator.rows(rows)) / 1.5:
        raise DeadEndError
    return groups


def ranked(c: KnownComposer, groups: Node) -> Node:
    column = COUNT_COLUMN if groups.text == "group_count" else groups.column
    row = extreme_row(groups, column, c.rng.choice((1, -1)), c.rng.choice((1, 1, 1, 1, 1, 2, 2, 3)))
    if len(c.evaluator.rows(row)) != 1:
        raise DeadEndError
    claims = [c.figure(call("hop", row, groups.by)), c.figure(row.changed(Family.EXTREME))]
    return all_of(claims[: c.rng.choice((1, 2, 2))])


def periods(c: KnownComposer, choices: tuple[Period, ...]) -> Node:
    time = c.such(lambda one: one.column.type is ColumnType.DATE and one.ranks_rows).name
    return grouped(c, call(f"by_{c.rng.choice(choices)}", WHOLE_TABLE, time), time)


def group(c: KnownComposer) -> Node:
    by = c.of_role(Role.CATEGORY).name
    return ranked(c, grouped(c, c.some_rows(), by))


def period(c: KnownComposer) -> Node:
    return ranked(c, periods(c, tuple(Period)))


def trend(c: KnownComposer) -> Node:
    if c.rng.random() < 0.2:
        rows = periods(c, (Period.YEAR, Period.QUARTER, Period.MONTH))
        by, column = rows.by, rows.column
    else:
        by = c.such(lambda one: one.meaning.role is Role.TIME and one.ranks_rows).name
        rows, column = WHOLE_TABLE, c.column("is_amount").name
        if c.rng.random() < 0.4:
            rows = c.named(c.of_role(Role.CATEGORY), rows)
        if len(c.evaluator.rows(groups := call("group_avg", rows, by, column))) < len(c.evaluator.rows(rows)):
            rows = groups
    rising = call("trend_up", rows, by, column)
    return rising if c.evaluator.evaluate(rising) else call("trend_down", rows, by, column)


def every(c: KnownComposer) -> Node:
    """A strict bound that no row passes, or a value that none has."""
    rows = c.filter(WHOLE_TABLE, at_least=3) if c.rng.random() < 0.75 else WHOLE_TABLE
    if c.rng.random() < 0.4:
        column = c.column("groups_rows")
        return call("all_not_eq", rows, column.name, c.two_values(column)[0])
    column, (operator, low) = c.column("is_amount"), c.rng.choice((("all_greater", 0.0), ("all_less", 0.75)))
    return call(operator, rows, column.name, column.threshold(low, low + 0.25))


def laggards(c: KnownComposer) -> Node:
    """A ranking from its low end, where `describe` mostly starts from the high one."""
    if c.rng.random() < 0.6:
        rows = grouped(c, WHOLE_TABLE, name := c.of_role(Role.CATEGORY).name)
        column = rows.column
    else:
        rows, name, column = WHOLE_TABLE, c.of_role(Role.LABEL).name, c.column("is_amount").name
    places = [extreme_row(rows, column, -1, rank) for rank in range(1, c.rng.choice((3, 3, 4)))]
    return all_of([c.figure(one) for row in places for one in (call("hop", row, name), row.changed(Family.EXTREME))])


def ranked_figure(c: KnownComposer) -> Node:
    """A superlative on one column that reports another's number or date."""
    row = c.extreme_row(c.scope(most_filters=1))
    return c.stated(call("hop", row, c.such(lambda one: one.ranks_rows).name))


def picked_by_number(c: KnownComposer) -> Node:
    """Two rows that are told apart by a number or date, compared on another."""
    by, measure = c.such(lambda one: one.ranks_rows), c.such(lambda one: one.ranks_rows).name
    sides = (call("hop", call("filter_eq", WHOLE_TABLE, by.name, cell), measure) for cell in c.two_values(by))
    return ordered(c, *sides)


def two_counts(c: KnownComposer) -> Node:
    counts = [call("count", c.filter(WHOLE_TABLE, at_least=1)) for _ in range(2)]
    return c.figure(call("diff", *counts)) if c.rng.random() < 0.15 else ordered(c, *counts)


def two_aggregates(c: KnownComposer) -> Node:
    operator, measure = c.rng.choice(("avg", "sum", "max", "min")), c.column("is_amount").name
    return ordered(c, *(call(operator, c.filter(WHOLE_TABLE, at_least=2), measure) for _ in range(2)))


def several_filters(c: KnownComposer) -> Node:
    rows = c.filter(c.filter(WHOLE_TABLE, at_least=3), at_least=2)
    match c.rng.randrange(4):
        case 0:
            return c.figure(call("count", c.filter(rows, at_least=1) if c.rng.random() < 0.4 else rows))
        case 1:
            return c.stated(call(c.rng.choice(("avg", "sum")), rows, c.column("is_amount").name))
        case 2:
            return c.fact(c.extreme_row(rows))
        case _:
            return c.fact(c.filter(rows, at_least=1, at_most=1))


def keyed_by_number(c: KnownComposer) -> Node:
    """A cell of the row that a number or code picks out, which a sentence must not take for a count."""
    by = c.such(lambda one: one.stats.distinct == one.stats.filled and any(map(str.isdigit, c.two_values(one)[0])))
    return c.fact(call("filter_eq", WHOLE_TABLE, by.name, c.two_values(by)[0]))


def ordered_in_time(c: KnownComposer) -> Node:
    """Two rows in the order of their dates, sometimes with those dates."""
    time, by = (
        c.such(lambda one: one.meaning.role is Role.TIME and one.ranks_rows),
        c.such(lambda one: one.stats.filled),
    )
    sides = [call("hop", call("filter_eq", WHOLE_TABLE, by.name, cell), time.name) for cell in c.two_values(by)]
    return all_of([ordered(c, *sides), *(map(c.stated, sides) if c.rng.random() < 0.4 else ())])


def compared_with_figures(c: KnownComposer) -> Node:
    """A comparison, with the figure of one side or of both."""
    comparison = c.rng.choice((picked_by_number, two_counts, two_aggregates, lambda c: ordered(c, *pair(c))))(c)
    if comparison.left.family is Family.DIFF:
        raise DeadEndError
    sides = c.rng.choice((comparison.args, comparison.args[:1], comparison.args[1:]))
    return all_of([comparison, *(c.stated(side, exactly=True) for side in sides)])


def against_overall(c: KnownComposer) -> Node:
    """A row, a group or a filter that is set against the average or median of all rows."""
    measure = c.column("is_amount").name
    overall = call(c.rng.choice(("avg", "avg", "median")), WHOLE_TABLE, measure)
    match c.rng.randrange(3):
        case 0:
            return ordered(c, call("hop", c.named(c.of_role(Role.LABEL), WHOLE_TABLE), measure), overall)
        case 1:
            return ordered(c, overall.changed(rows=c.filter(WHOLE_TABLE, at_least=2)), overall)
        case _:
            rows = call(c.rng.choice(("filter_greater", "filter_less")), c.some_rows(), measure, overall)
            return c.figure(call("count", rows))


def two_columns(c: KnownComposer) -> Node:
    """Two figures of one row, or of the same rows, against each other."""
    names = [c.such(lambda one: one.is_amount).name for _ in range(2)]
    row = c.named(c.of_role(Role.LABEL, Role.TIME), WHOLE_TABLE) if c.rng.random() < 0.7 else c.extreme_row(WHOLE_TABLE)
    operator, rows = ("hop", row) if c.rng.random() < 0.75 else (c.rng.choice(("sum", "avg")), c.some_rows())
    sides = [call(operator, rows, name) for name in names]
    return c.figure(call("diff", *sides)) if c.rng.random() < 0.3 else ordered(c, *sides)


def in_time(c: KnownComposer) -> Node:
    """A date or a time of day that is ranked, bounded or subtracted: "later", not "higher"."""
    time = c.such(lambda one: one.column.type in (ColumnType.DATE, ColumnType.DURATION) and one.stats.variety > 2)
    match c.rng.randrange(4):
        case 0:
            return c.fact(extreme_row(c.some_rows(), time.name, c.rng.choice((1, -1)), c.rng.choice((1, 1, 1, 2, 3))))
        case 1:
            bound = c.rng.choice(("filter_greater", "filter_less", "filter_greater_eq", "filter_less_eq"))
            return c.figure(call("count", call(bound, c.some_rows(), time.name, c.two_values(time)[0])))
        case kind:
            by = c.such(lambda one: one.stats.distinct == one.stats.filled)
            sides = [call("hop", call("filter_eq", WHOLE_TABLE, by.name, cell), time.name) for cell in c.two_values(by)]
            return c.figure(call("diff", *sides)) if kind == 2 else ordered(c, *sides)


def few_at_an_end(c: KnownComposer) -> Node:
    """As `ends`, on a table of any size, and often about another column than the ranked one."""
    rows = call(c.rng.choice(("top", "bottom")), c.some_rows(), c.column("is_amount").name, c.rng.choice("23345"))
    if not c.evaluator.rows(rows):
        raise DeadEndError
    if c.rng.random() < 0.3:
        return c.figure(call("count", c.filter(rows, at_least=1)))
    return c.figure(call(c.rng.choice(("avg", "sum")), rows, c.rng.choice((rows.column, c.column("is_amount").name))))


def among(c: KnownComposer) -> Node:
    column = c.such(lambda one: one.meaning.role in (Role.CATEGORY, Role.LABEL) and one.stats.distinct > 2)
    rows = call("filter_in", c.some_rows(), column.name, *c.two_values(column))
    return c.fact(c.extreme_row(rows)) if c.rng.random() < 0.25 else about(c, rows)


def ordered(c: KnownComposer, left: Node, right: Node) -> Node:
    """The comparison of the two that holds."""
    claims = (call(relation, left, right) for relation in ("greater", "less", "eq"))
    return next(filter(c.evaluator.evaluate, claims), call("not_eq", left, right))


Shape = Callable[[KnownComposer], Node]

# Each with its weight in the corpus.
COMPOSED: dict[str, tuple[Shape, float]] = {
    "count": (count.compose, 2),
    "ranked row": (extreme.compose_row, 4),
    "ranked value": (extreme.compose_value, 1.5),
    "aggregation": (aggregate.compose, 1.5),
    "majority": (quantified.compose, 1),
    "quantified": (any_quantified, 2),
    "unique": (unique.compose, 2),
    "lookup": (lookup.compose, 1),
    "two rows": (comparison.compose_rows, 2.5),
    "two groups": (comparison.compose_groups, 2),
    "two claims": (two_claims, 1.5),
    "diff": (difference, 2.5),
    "negation": (negation, 1.5),
    "between": (between, 0.7),
}
# Forms that people seldom write, and that a model therefore words by habit.
COUNTERFACTUAL: dict[str, tuple[Shape, float]] = {
    "ranked figure": (ranked_figure, 3),
    "picked by number": (picked_by_number, 2),
    "two counts": (two_counts, 1.5),
    "two aggregates": (two_aggregates, 1),
    "several filters": (several_filters, 3),
}
# Forms of which a model trained on the others lost a part or mistook a direction.
HARD: dict[str, tuple[Shape, float]] = {
    "several filters": (several_filters, 4),
    "two claims": (two_claims, 3),
    "diff": (difference, 2),
    "two rows": (comparison.compose_rows, 2),
    "quantified": (any_quantified, 1.5),
    "unique": (unique.compose, 1.5),
    "negation": (negation, 1),
    "keyed by number": (keyed_by_number, 1.5),
    "ordered in time": (ordered_in_time, 2),
}
# Forms that the earlier rounds lack, or have only with a noun for the rows.
OVERLOOKED: dict[str, tuple[Shape, float]] = {
    "compared with figures": (compared_with_figures, 3),
    "against overall": (against_overall, 2),
    "two columns": (two_columns, 2),
    "in time": (in_time, 5),
    "few at an end": (few_at_an_end, 1.5),
    "among": (among, 1.3),
    **{one.__name__: (one, 0.5) for one in (median, distinct, share, ratio, change)},
    "group": (group, 3.5),
}
ANALYTIC: dict[str, tuple[Shape, float]] = {
    **{one.__name__: (one, 1) for one in (median, distinct, membership, share, ratio, change)},
    **{one.__name__: (one, 1.5) for one in (gaps, ends, trend)},
    "correlation": (correlation, 0.5),
    "group": (group, 2.5),
    "period": (period, 3.5),
}
# These seldom come out true, so they get more tries.
RARE: dict[tuple[str, str], tuple[Shape, int]] = {
    ("composed", "quantified"): (every, 6),
    ("analytic", "trend"): (trend, 24),
    ("analytic", "laggards"): (laggards, 3),
}
