"""Whether `describe` finds a story planted in a generated table, and keeps quiet about pure noise.

    python benchmarks/findings.py [--seed 0] [--tables 240] [--misses]

A story is found if one of the first five statements is of a fitting kind, and its form names the planted columns and
group or date, in the right direction. A false alarm is a noise table with a notable statement among its first ten.

Every measure is a level times noise: normal with a deviation of 12%, or log-normal with a sigma of 0.5. A story is
*clear* if anyone would see it in a chart: a measure doubles or halves over time, a group has twice what the others
have, a cell is twice the next largest, a rate is 25 points above the others' 15%, or r is 0.65. Where a table is too
small or noisy for that to be six standard errors, the story is made that large. `STRENGTHS` has the other two grades.
The targets are to find 90% of the clear and strong stories, and to raise a false alarm on at most 5% of noise tables.

A *trap* is a table whose pooled rows mislead: a difference, rate or correlation that every group reverses, members that
join late and fake a trend, or figures in several units. At most 2% may draw such a statement among their first ten
findings, the lesser ones that a summary leaves out included.
"""

import argparse
import math
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import cycle, islice, product
from random import Random
from typing import NamedTuple

from tqdm import tqdm

from tablelogic import Table, TableWarning, describe, execute
from tablelogic.description.search import KINDS
from tablelogic.io.markdown import markdown_table
from tablelogic.language.forms import Form, compares_values, texts_of
from tablelogic.language.operators import Family, Kind

FIRST_FOR_STORIES, FIRST_FOR_NOISE = 5, 10
NOTABLE = {"trend", "peak", "outlier", "correlation", "difference", "leader", "concentration"}
SIZES = (40, 150, 600, 2000, 5000)
NOISES = {"normal": 0.12, "long-tailed": 0.5}
USUAL_RATE = 0.15


class Strength(NamedTuple):
    factor: float
    points: float
    r: float
    standard_errors: int


STRENGTHS = {
    "faint": Strength(1.2, 0.10, 0.3, 3),
    "clear": Strength(2, 0.25, 0.65, 6),
    "strong": Strength(4, 0.45, 0.85, 9),
}


class Theme(NamedTuple):
    """Headers as users have them. A measure comes with its level and its decimals."""

    identifier: str
    group: str
    groups: str
    other: str
    others: str
    flag: str
    measures: tuple[tuple[str, float, int], ...]


THEMES = (
    Theme(
        *("order_id", "Region", "North South East West Central Coast Highlands Islands"),
        *("Channel", "Online Shop Phone", "Returned"),
        (("Revenue ($)", 4200, 2), ("Units sold", 310, 0), ("Shipping cost", 48, 2), ("Weight (kg)", 26, 1)),
    ),
    Theme(
        *("Ticket", "team", "Billing Accounts Hardware Network Security Mobile Storage Printing"),
        *("language", "English French German", "escalated"),
        (("wait_minutes", 35, 1), ("calls", 420, 0), ("cost_usd", 880, 2), ("messages", 95, 0)),
    ),
    Theme(
        *("Sample ID", "Site", "Alder Birch Cedar Hazel Larch Maple Rowan Willow"),
        *("Soil", "Clay Loam Sand Peat", "Irrigated"),
        (("Yield (tonnes)", 64, 1), ("Rainfall (mm)", 82, 1), ("Height (cm)", 140, 0), ("Nitrogen (ppm)", 23, 2)),
    ),
    Theme(
        *("booking_no", "City", "Lisbon Porto Madrid Seville Lyon Turin Ghent Graz"),
        *("Payment", "Card Cash Voucher", "Cancelled"),
        (("Visitors", 1900, 0), ("Sales", 56000, 0), ("Average price", 74, 2), ("Distance (km)", 230, 1)),
    ),
)


@dataclass
class Draft:
    """A table of noise, into which a story may then be planted. `shocks` are each measure's standard normal draws."""

    theme: Theme
    noise: str
    rng: Random
    texts: dict[str, list[str]] = field(default_factory=dict)
    time: str | None = None
    days: list[date] = field(default_factory=list)
    shocks: dict[str, list[float]] = field(default_factory=dict)
    factors: dict[tuple[str, int], float] = field(default_factory=dict)
    left_out: set[int] = field(default_factory=set)

    def __len__(self):
        return len(next(iter(self.texts.values())))

    def add_time(self, header, days, spelling):
        self.time, self.days = header, days
        self.texts[header] = [day.strftime(spelling) for day in days]

    def add_flag(self):
        self.texts[self.theme.flag] = [yes_or_no(self.rng, USUAL_RATE) for _ in range(len(self))]

    def add_measures(self):
        for name, _, _ in self.rng.sample(self.theme.measures, self.rng.randint(2, 4)):
            self.shocks[name] = [self.rng.gauss(0, 1) for _ in range(len(self))]

    def relative(self, measure, row):
        """A cell as a multiple of its measure's level."""
        shock = self.shocks[measure][row] * NOISES[self.noise]
        return (1 + shock if self.noise == "normal" else math.exp(shock)) * self.factors.get((measure, row), 1)

    def factor(self, strength, standard_error):
        """`standard_error` is in deviations of the noise."""
        return max(strength.factor, math.exp(strength.standard_errors * standard_error * NOISES[self.noise]))

    def some_measure(self):
        return self.rng.choice(list(self.shocks))

    def some_group(self):
        cells = self.texts[self.theme.group]
        group = self.rng.choice(cells)
        return group, [row for row, cell in enumerate(cells) if cell == group]

    def standard_error_of(self, rows):
        """Of the difference between these rows' mean and the others'."""
        return math.sqrt(1 / len(rows) + 1 / (len(self) - len(rows)))

    def table(self):
        columns = dict(self.texts)
        for name, level, decimals in self.theme.measures:
            if name in self.shocks:
                columns[name] = [f"{level * self.relative(name, row):.{decimals}f}" for row in range(len(self))]
        rows = enumerate(zip(*columns.values(), strict=True))
        return Table(list(columns), [cells for row, cells in rows if row not in self.left_out])


def yes_or_no(rng, rate):
    return "yes" if rng.random() < rate else "no"


def periods(grain, count, rng):
    """A header, the periods' first days, and their spelling."""
    if grain == "yearly":
        return "Year", [date(2024 - count + step, 1, 1) for step in range(count)], "%Y"
    if grain == "monthly":
        last = 2023 * 12 + rng.randrange(12)
        months = (divmod(last - count + step, 12) for step in range(count))
        return "Month", [date(year, month + 1, 1) for year, month in months], rng.choice(("%Y-%m", "%b %Y"))
    last = date(2023, 1, 1) + timedelta(rng.randrange(365))
    return "Date", [last - timedelta(count - step) for step in range(count)], "%Y-%m-%d"


def group_names(draft, size):
    return draft.rng.sample(draft.theme.groups.split(), 3 if size < 100 else draft.rng.randint(4, 8))


def series(draft, size):
    draft.add_time(*periods(draft.rng.choice(("yearly", "monthly")) if size < 100 else "daily", size, draft.rng))


def panel(grain, most_periods):
    def lay_out(draft, size):
        groups = group_names(draft, size)
        header, days, spelling = periods(grain, min(most_periods, math.ceil(size / len(groups))), draft.rng)
        draft.add_time(header, [day for day in days for _ in groups], spelling)
        draft.texts[draft.theme.group] = groups * len(days)

    return lay_out


def records(draft, size):
    theme, rng = draft.theme, draft.rng
    draft.texts[theme.identifier] = [f"K{10_001 + row}" for row in range(size)]
    draft.texts[theme.group] = rng.choices(group_names(draft, size), k=size)
    draft.texts[theme.other] = rng.choices(theme.others.split(), k=size)
    draft.add_flag()


def log(draft, size):
    header, days, spelling = periods("daily", draft.rng.choice((120, 365, 900)), draft.rng)
    draft.add_time(header, sorted(draft.rng.choices(days, k=size)), spelling)
    records(draft, size)


LAYOUTS = {
    "series": series,
    "yearly panel": panel("yearly", 40),
    "monthly panel": panel("monthly", 240),
    "daily panel": panel("daily", 1500),
    "log": log,
    "records": records,
}
PANELS = ("yearly panel", "monthly panel", "daily panel")


@dataclass(frozen=True)
class Story:
    """What a statement needs to tell it. Of `values`, it must name one; of `unnamed` columns, none."""

    kinds: tuple[str, ...]
    columns: tuple[str, ...]
    values: tuple[str, ...] = ()
    direction: int = 0
    unnamed: tuple[str, ...] = ()

    def is_told_by(self, statement, table):
        root = statement.form.root
        columns, values = set(texts_of(root, Kind.COLUMN)), set(texts_of(root, Kind.VALUE))
        return (
            statement.kind in self.kinds
            and columns.issuperset(self.columns)
            and columns.isdisjoint(self.unnamed)
            and (not self.values or not values.isdisjoint(self.values))
            and (not self.direction or direction_of(root, table) == self.direction)
        )


def direction_of(root, table):
    """Of the form's trend, its correlation, or its step from an earlier figure to a later one."""
    for node in root.calls():
        if node.family is Family.TREND:
            return node.direction
        if node.family is Family.CORRELATION:
            return 1 if execute(Form(node, asserted=False), table) > 0 else -1
        if node.family is Family.COMPARE and compares_values(node):
            return -node.direction
    return 0


def plant_slope(draft, strength, rows):
    measure, direction = draft.some_measure(), draft.rng.choice((1, -1))
    factor = draft.factor(strength, math.sqrt(12 / len(rows)))
    first, last = draft.days[0], draft.days[-1]
    for row in rows:
        elapsed = (draft.days[row] - first) / (last - first)
        draft.factors[measure, row] = factor ** (direction * (elapsed - 0.5))
    return measure, direction


def trend(draft, strength):
    measure, direction = plant_slope(draft, strength, range(len(draft)))
    return Story(("trend",), (measure, draft.time), direction=direction, unnamed=(draft.theme.group, draft.theme.other))


def trend_in_a_group(draft, strength):
    group, rows = draft.some_group()
    measure, direction = plant_slope(draft, strength, rows)
    return Story(("trend",), (measure, draft.time, draft.theme.group), (group,), direction)


def dominant_group(draft, strength):
    measure, (group, rows) = draft.some_measure(), draft.some_group()
    factor = draft.factor(strength, draft.standard_error_of(rows))
    draft.factors = {(measure, row): factor for row in rows}
    return Story(("leader", "difference", "concentration"), (measure, draft.theme.group), (group,))


def spike(draft, strength):
    measure, row = draft.some_measure(), draft.rng.randrange(len(draft))
    largest = max(draft.relative(measure, other) for other in range(len(draft)) if other != row)
    draft.shocks[measure][row] = 0
    draft.factors[measure, row] = max(strength.factor * largest, draft.factor(strength, 1))
    names = [draft.texts[column][row] for column in (draft.time, draft.theme.identifier) if column in draft.texts]
    if draft.time:
        day = draft.days[row]
        names += [f"{day.day} {day:%B %Y}", f"{day:%B %Y}"]
    else:
        names.append(draft.texts[draft.theme.group][row])
    return Story(("peak", "outlier", "superlative"), (measure,), tuple(names))


def differing_rate(draft, strength):
    group, rows = draft.some_group()
    # On the arcsine scale, a rate's standard error does not depend on the rate.
    angle = math.asin(math.sqrt(USUAL_RATE)) + strength.standard_errors * draft.standard_error_of(rows) / 2
    rate = max(USUAL_RATE + strength.points, math.sin(min(angle, math.pi / 2)) ** 2)
    for row in rows:
        draft.texts[draft.theme.flag][row] = yes_or_no(draft.rng, rate)
    return Story(("rate",), (draft.theme.flag, draft.theme.group), (group,))


def correlation(draft, strength):
    (one, other), direction = draft.rng.sample(list(draft.shocks), 2), draft.rng.choice((1, -1))
    r = direction * max(strength.r, math.tanh(strength.standard_errors / math.sqrt(len(draft) - 3)))
    pairs = zip(draft.shocks[one], draft.shocks[other], strict=True)
    draft.shocks[other] = [r * shared + math.sqrt(1 - r * r) * own for shared, own in pairs]
    return Story(("correlation",), (one, other), direction=direction)


STORIES = {
    "trend": (trend, ("series", *PANELS, "log")),
    "trend in a group": (trend_in_a_group, (*PANELS, "log")),
    "dominant group": (dominant_group, (*PANELS, "log", "records")),
    "spike": (spike, tuple(LAYOUTS)),
    "differing rate": (differing_rate, ("log", "records")),
    "correlation": (correlation, tuple(LAYOUTS)),
}


def confounded(draft):
    """Put each row in a low or a high group, and give it a second label that matches the group four times in five."""
    theme, rng = draft.theme, draft.rng
    groups, others = rng.sample(theme.groups.split(), 2), rng.sample(theme.others.split(), 2)
    levels = [rng.randrange(2) for _ in range(len(draft))]
    sides = [level if rng.random() < 0.8 else 1 - level for level in levels]
    draft.texts[theme.group], draft.texts[theme.other] = [groups[one] for one in levels], [others[one] for one in sides]
    return list(zip(levels, sides, strict=True))


def reversed_average(draft):
    measure, factor = draft.some_measure(), draft.rng.uniform(2.5, 5)
    for row, (level, side) in enumerate(confounded(draft)):
        draft.factors[measure, row] = factor**level * 0.8**side
    return Story(("difference",), (measure, draft.theme.other), unnamed=(draft.theme.group,))


def reversed_rate(draft):
    rates = ((0.15, 0.05), (0.75, 0.6))
    draft.texts[draft.theme.flag] = [yes_or_no(draft.rng, rates[level][side]) for level, side in confounded(draft)]
    return Story(("rate",), (draft.theme.flag, draft.theme.other), unnamed=(draft.theme.group,))


def reversed_correlation(draft):
    one, other = draft.rng.sample(list(draft.shocks), 2)
    pairs = zip(draft.shocks[one], draft.shocks[other], strict=True)
    draft.shocks[other] = [0.7 * (own - shared) for shared, own in pairs]
    for row, (level, _) in enumerate(confounded(draft)):
        draft.factors[one, row] = draft.factors[other, row] = 5**level
    return Story(("correlation",), (one, other), direction=1, unnamed=(draft.theme.group,))


def joining_members(draft):
    """Nothing changes in any group, but one that is far larger or smaller has rows only in the later times."""
    measure, (_, rows), rng = draft.some_measure(), draft.some_group(), draft.rng
    factor, start = rng.choice((0.1, 4, 10)), draft.days[int(rng.uniform(0.3, 0.7) * len(draft))]
    draft.factors = {(measure, row): factor for row in rows}
    draft.left_out = {row for row in rows if draft.days[row] < start}
    return Story(("trend", "peak"), (measure, draft.time), unnamed=(draft.theme.group,))


def mixed_units(draft):
    rng = draft.rng
    measure, units = rng.choice(MIXTURES)
    header = rng.choice(UNIT_HEADERS)
    draft.texts[header] = rng.choices(list(units), k=len(draft))
    draft.texts[measure] = [f"{units[unit] * rng.lognormvariate(3, 0.4):.2f}" for unit in draft.texts[header]]
    return Pooled(measure, header)


@dataclass(frozen=True)
class Pooled:
    """Any statement about the measure that does not keep to one value of its column of units."""

    measure: str
    units: str

    def is_told_by(self, statement, table):
        root = statement.form.root
        is_kept_apart = any(test.text == "filter_eq" and test.column == self.units for test in root.calls())
        return self.measure in texts_of(root, Kind.COLUMN) and not is_kept_apart


MIXTURES = (
    ("Amount", {"USD": 1, "EUR": 0.9, "JPY": 150}),
    ("Fee", {"GBP": 1, "CHF": 1.2}),
    ("Quantity", {"kg": 1, "g": 1000, "t": 0.01}),
    ("Length", {"km": 1, "miles": 0.6}),
    ("Value", {"Revenue": 5000, "Headcount": 2, "Margin %": 0.5}),
)
UNIT_HEADERS = ("Unit", "Type", "ccy", "Kind", "field_7", "Einheit")
TRAPS = {
    "reversed average": (reversed_average, ("log", "records")),
    "reversed rate": (reversed_rate, ("log", "records")),
    "reversed correlation": (reversed_correlation, ("log", "records")),
    "joining members": (joining_members, (*PANELS, "log")),
    "mixed units": (mixed_units, ("log", "records")),
}


class Trial(NamedTuple):
    """`wrong` holds the statements that missed the story or raised the alarm, or is None if all went well."""

    cell: tuple[str, str]
    about: str
    wrong: list | None


def drafted(layout, rng, sizes):
    draft = Draft(rng.choice(THEMES), rng.choice(list(NOISES)), rng)
    LAYOUTS[layout](draft, rng.choice(sizes))
    draft.add_measures()
    return draft


def story_trial(name, strength, seed, sizes=SIZES):
    rng = Random(f"{seed} {name} {strength}")
    plant, layouts = STORIES[name]
    layout = rng.choice(layouts)
    draft = drafted(layout, rng, sizes)
    story = plant(draft, STRENGTHS[strength])
    table = draft.table()
    statements = describe(table, FIRST_FOR_STORIES)
    found = any(story.is_told_by(statement, table) for statement in statements)
    about = f"{layout}, {len(draft):,} rows, {draft.noise}: {', '.join(story.columns + story.values[:1])}"
    about += {1: ", upward", 0: "", -1: ", downward"}[story.direction]
    return Trial((name, strength), about, None if found else statements)


def is_notable(statement, theme):
    columns = texts_of(statement.form.root, Kind.COLUMN)
    is_rate_by_group = statement.kind == "rate" and theme.flag in columns and len(columns) > 1
    return statement.kind in NOTABLE or is_rate_by_group


def noise_trial(layout, seed, sizes=SIZES):
    draft = drafted(layout, Random(f"{seed} {layout}"), sizes)
    alarms = [one for one in describe(draft.table(), FIRST_FOR_NOISE) if is_notable(one, draft.theme)]
    return Trial((layout, draft.noise), f"{len(draft):,} rows", alarms or None)


def trap_trial(name, seed, sizes=SIZES):
    rng = Random(f"{seed} {name}")
    plant, layouts = TRAPS[name]
    draft = drafted(layout := rng.choice(layouts), rng, sizes)
    trap, table = plant(draft), draft.table()
    misleading = [one for one in describe(table, FIRST_FOR_NOISE, kinds=KINDS) if trap.is_told_by(one, table)]
    return Trial((name, draft.noise), f"{layout}, {len(table.rows):,} rows", misleading or None)


def fraction(trials, counting_wrong):
    count = sum((trial.wrong is not None) == counting_wrong for trial in trials)
    return f"{count}/{len(trials)} ({count / len(trials):.0%})" if trials else ""


def summary(trials, corner, rows, columns, counting_wrong):
    """`columns` maps each heading to the cells that it pools."""
    cells = defaultdict(list)
    for trial in trials:
        cells[trial.cell].append(trial)
    lines = [[corner, *columns]]
    for label, names in [*((name, [name]) for name in rows), ("all", rows)]:
        pools = ([trial for cell in product(names, pooled) for trial in cells[cell]] for pooled in columns.values())
        lines.append([label, *(fraction(pool, counting_wrong) for pool in pools)])
    return markdown_table(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tables", type=int, default=240, help="with a story, and as many of noise and of traps")
    parser.add_argument("--misses", action="store_true", help="print each missed story and false alarm")
    options = parser.parse_args()
    warnings.simplefilter("ignore", TableWarning)

    def run(label, trial, cases):
        numbered = tqdm(enumerate(islice(cycle(cases), options.tables)), label, options.tables)
        return [trial(*case, f"{options.seed}.{number}") for number, case in numbered]

    strengths = ("clear", "strong", "faint", "clear")
    stories = run("Stories", story_trial, [(name, strength) for strength in strengths for name in STORIES])
    noise = run("Noise", noise_trial, [(layout,) for layout in LAYOUTS])
    traps = run("Traps", trap_trial, [(name,) for name in TRAPS])
    if options.misses:
        for label, trials in (("Missed", stories), ("False alarm", noise), ("Misled", traps)):
            for number, trial in enumerate(trials):
                if trial.wrong is not None:
                    print(f"{label} {number}: {', '.join(trial.cell)}; {trial.about}")
                    print("".join(f"  {one.kind}: {one.text}\n" for one in trial.wrong))
    by_strength = {name: [name] for name in STRENGTHS} | {"clear or strong": ["clear", "strong"]}
    by_noise = {name: [name] for name in NOISES} | {"either": list(NOISES)}
    print(summary(stories, "Stories found", list(STORIES), by_strength, counting_wrong=False), end="\n\n")
    print(summary(noise, "False alarms", list(LAYOUTS), by_noise, counting_wrong=True), end="\n\n")
    print(summary(traps, "Misled", list(TRAPS), by_noise, counting_wrong=True))


if __name__ == "__main__":
    main()
