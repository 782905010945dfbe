"""Whether `compare` names a cause that was planted in a pair of periods, and gives none where nothing changed.

    python benchmarks/changes.py [--seed 0] [--pairs 200] [--misses]

Each table is a log of 150 to 2,000 events a month, or a panel of each group's daily or monthly figures. It holds two to
eight months, or comes as two tables. Amounts are a level times log-normal noise, and a log's numbers of rows vary by
chance. One of four causes is planted in the last month, by a factor that, as a rise, is at least six standard errors:

- group: one group's rows, or their amounts, are multiplied or divided by 2 or more;
- mix: rows move from dear groups to a cheap one, or back, and each group's amounts stay as they were;
- new: a group appears, and adds 40% or more;
- spread: every group's rows, or amounts, are multiplied or divided by 1.4 or more.

A cause is named if one of the first two statements is of its kind and singles out its group. An unchanged pair gets a
cause if any statement singles out a group, or tells of a mix or a spread. The targets are 90% and at most 5%.
"""

import argparse
import math
import warnings
from dataclasses import dataclass, field
from datetime import date
from itertools import cycle, islice
from random import Random

import numpy
from tqdm import tqdm

from tablelogic import Table, TableWarning, compare
from tablelogic.claims import claims_in
from tablelogic.comparison.causes import BROAD, GROUP, MIX
from tablelogic.io.markdown import markdown_table

# The headers of the main category, of another one, and of the amount, with the categories' values.
THEMES = (
    ("Store", "Tyne Wear Tees Ouse Aire Trent Avon Severn", "Payment", "Card Cash Voucher", "Sales"),
    ("product", "Kettle Toaster Iron Blender Mixer Grill Fan Lamp", "channel", "Web Shop", "revenue_usd"),
    ("Team", "Billing Accounts Hardware Network Security Mobile", "Language", "English French German", "Cost"),
)
LAYOUTS = ("log", "daily panel", "monthly panel")
CAUSES = ("group", "mix", "new", "spread")
STANDARD_ERRORS = 6


@dataclass
class Month:
    """What each group's rows are drawn from: how many are expected, and the level of their amounts."""

    sizes: dict[str, float]
    levels: dict[str, float]


@dataclass
class Scenario:
    rng: Random
    layout: str
    theme: tuple[str, ...]
    sigma: float
    usual: Month
    last: Month
    kinds: tuple[str, ...] = ()
    groups: set[str] = field(default_factory=set)
    """A statement that names the cause singles out some of these, and no others."""

    def factor(self, least, rows, of_amounts):
        """Return a factor, or its inverse, that stands out in so many rows."""
        noise = math.sqrt(math.expm1(self.sigma**2) + (self.layout == "log"))
        factor = max(least, 1 + STANDARD_ERRORS * noise * math.sqrt(2 / rows) * (1 if of_amounts else 1.2))
        return factor if factor > 4 or self.rng.random() < 0.5 else 1 / factor

    def rows(self, month, number):
        generator = numpy.random.default_rng(self.rng.getrandbits(32))
        for group, size in month.sizes.items():
            count = generator.poisson(size) if self.layout == "log" else round(size)
            for index in range(count):
                day = date(2024, number, self.rng.randint(1, 28) if self.layout == "log" else 1 + index)
                amount = f"{month.levels[group] * self.rng.lognormvariate(0, self.sigma):.2f}"
                yield [day, group, *([self.rng.choice(self.theme[3].split())] if self.layout == "log" else []), amount]

    def compared(self):
        header = ["Date", self.theme[0], *([self.theme[2]] if self.layout == "log" else []), self.theme[4]]
        count = self.rng.choice((0, 2, 4, 8))
        months = [*[self.usual] * (max(count, 2) - 1), self.last]
        rows = [sorted(self.rows(month, number)) for number, month in enumerate(months, start=3)]
        if not count:
            return compare(*(Table(header, one) for one in rows)), "two tables"
        # Every month has 28 days of rows, so a last day is added to show that the last one is whole.
        following = next(self.rows(self.usual, len(months) + 3))
        extra = [] if self.layout == "monthly panel" else [[following[0].replace(day=1), *following[1:]]]
        return compare(Table(header, [row for one in rows for row in one] + extra)), f"{count} months"


def drafted(rng, layouts):
    layout, theme = rng.choice(layouts), rng.choice(THEMES)
    groups = rng.sample(theme[1].split(), rng.randint(3, 5) if layout == "log" else 5)
    weights, size = [rng.uniform(1, 3) for _ in groups], rng.choice((150, 500, 2000))
    sizes = [size * one / sum(weights) for one in weights] if layout == "log" else [28 if "daily" in layout else 1] * 5
    usual = Month(dict(zip(groups, sizes, strict=True)), {group: rng.uniform(60, 120) for group in groups})
    sigma = rng.choice((0.3, 0.6)) if layout != "monthly panel" else 0.04
    return Scenario(rng, layout, theme, sigma, usual, Month(dict(usual.sizes), dict(usual.levels)))


def plant(scenario, cause):
    rng, usual, last = scenario.rng, scenario.usual, scenario.last
    group, total = rng.choice(list(usual.sizes)), sum(usual.sizes.values())
    of_amounts = scenario.layout != "log" or rng.random() < 0.5
    changed = last.levels if of_amounts else last.sizes
    if cause == "group":
        changed[group] *= scenario.factor(2, usual.sizes[group], of_amounts)
        scenario.kinds, scenario.groups = (GROUP,), {group}
    elif cause == "spread":
        factor = scenario.factor(1.4, total, of_amounts)
        changed.update({name: value * factor for name, value in changed.items()})
        scenario.kinds = (BROAD,)
    elif cause == "new":
        new = next(name for name in scenario.theme[1].split() if name not in usual.sizes)
        last.sizes[new] = max(0.4 * total, 40) if scenario.layout == "log" else usual.sizes[group]
        last.levels[new] = 90 if scenario.layout == "log" else 0.4 * sum(usual.levels.values())
        scenario.kinds, scenario.groups = (GROUP, "turnover"), {new}
    else:
        usual.levels[group] = last.levels[group] = 20
        others = total - usual.sizes[group]
        for month, share in zip((usual, last), rng.sample((0.2, 0.7), 2), strict=True):
            month.sizes = {name: (1 - share) * total * size / others for name, size in month.sizes.items()}
            month.sizes[group] = share * total
        scenario.kinds, scenario.groups = (MIX,), set(usual.sizes)


def names_the_cause(statement, scenario):
    if statement.kind not in scenario.kinds:
        return False
    claim = next(claims_in(statement.form.root, has_table=True))
    return statement.kind == BROAD or (claim.by == scenario.theme[0] and scenario.groups.issuperset(claim.cells))


def trial(cause, seed):
    """Return whether all went well, a description of the pair, and the statements. A `cause` of None plants nothing."""
    scenario = drafted(Random(f"{seed} {cause}"), LAYOUTS[:1] if cause == "mix" else (LAYOUTS[0], *LAYOUTS))
    if cause:
        plant(scenario, cause)
    statements, shape = scenario.compared()
    if cause:
        is_right = any(names_the_cause(statement, scenario) for statement in statements[:2])
    else:
        is_right = bool(statements) and not any(statement.kind in (GROUP, MIX, BROAD) for statement in statements)
    about = (
        f"{cause}, {scenario.layout}, {shape}, {sum(scenario.usual.sizes.values()):.0f} rows {scenario.groups or ''}"
    )
    return is_right, about, statements


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", type=int, default=200, help="with a cause, and as many again without")
    parser.add_argument("--misses", action="store_true", help="print each missed cause and false alarm")
    options = parser.parse_args()
    warnings.simplefilter("ignore", TableWarning)
    results = {cause: [] for cause in (*CAUSES, None)}
    for number, cause in enumerate(
        tqdm([*islice(cycle(CAUSES), options.pairs), *[None] * options.pairs], disable=None)
    ):
        is_right, about, statements = trial(cause, f"{options.seed}.{number}")
        results[cause].append(is_right)
        if options.misses and not is_right:
            tqdm.write("\n  ".join([f"{number}: {about}", *(f"{one.kind}: {one.text}" for one in statements[:4])]))
    rows = {f"{cause} named": results[cause] for cause in CAUSES}
    rows["any cause named"] = [one for cause in CAUSES for one in results[cause]]
    rows["unchanged, given a cause"] = [not one for one in results[None]]
    lines = [[name, f"{sum(one)}/{len(one)} ({sum(one) / len(one):.0%})"] for name, one in rows.items() if one]
    print(markdown_table([["Pairs", "Count"], *lines]))


if __name__ == "__main__":
    main()
