"""Seeded tables of every type, and well-typed forms over them whose literals are often right."""

from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal

from tablelogic import FormError, Table
from tablelogic.execution.arithmetic import EXACT
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import WHOLE_TABLE, Node, leaf
from tablelogic.language.operators import OPERATORS, Family, Kind
from tablelogic.tables.columns import ColumnType

NAMES = ["", "t", "count", "value", "Part", "rank", 'a"b', "it's; --", "nul\0", "É", "select", "a.b", "\\", "column 1"]
TEXTS = [
    "New York",
    "new  york",
    "NEWYORK",
    "Leeds",
    "LEEDS",
    "O'Neil",
    "a\0b",
    'x"; DROP t',
    "ß",
    "SS",
    "a\nb",
    "\\",
    "2",
]


def _time(rng, pattern):
    days, minutes = rng.choice([0, 1, 3, 4, 40, 62, 100, 369, 370, 800]), rng.choice([0, 90, 1400])
    return (datetime(2019, 12, 29, 0, 10) + timedelta(days, minutes=minutes)).strftime(pattern)


AMOUNTS = [
    lambda rng: rng.randint(-2, 6),
    lambda rng: rng.randint(1, 40),
    lambda rng: f"{rng.randint(-5, 30) / 10}",
    lambda rng: rng.choice(["1.005", "1.0151", "0.1", "0.2", "0.3", "2.675", "-1.005"]),
    lambda rng: f"${rng.randint(1, 9) * 480_250:,}",
    lambda rng: f"{rng.randint(0, 2)}m {rng.choice([0, 15, 30.5])}s",
    lambda rng: f"0.00000{rng.randint(1, 30):02}",
]
TIME_PATTERNS = ["%Y-%m-%d", "%d %B %Y", "%B %Y", "%G-W%V", "FY%Y", "%B", "%B %d", "%I:%M %p", "%Y-%m-%d %H:%M"]
TIME_PATTERNS += ["%Y-%m-%dT%H:%M:05.25+02:00", "%Y-%m-%dT%H:%MZ", "%Y-%m-%d"]
TIMES = [lambda rng, pattern=pattern: _time(rng, pattern) for pattern in TIME_PATTERNS]
TIMES += [lambda rng: f"Q{rng.randint(1, 4)} {rng.randint(2019, 2021)}", lambda rng: rng.choice(["2019/20", "2020/21"])]
LITERALS = ["0", "1", "2", "2.5", "-1", "50%", "2020", "March 2020", "February", "Q1", "January 1", "01:40", "none"]


def random_table(rng):
    words = rng.sample(TEXTS, 6)
    makers = [*rng.choices(AMOUNTS, k=3), *rng.choices(TIMES, k=2), *[lambda rng: rng.choice(words)] * 2]
    gaps = [rng.choice([0, 0, 0.15, 0.15, 0.15, 0.4]) if rng.random() < 0.97 else 1 for _ in makers]
    rows = [
        ["" if rng.random() < gap else str(make(rng)) for make, gap in zip(makers, gaps, strict=True)]
        for _ in range(rng.randint(1, 12))
    ]
    rows = [[*row, place, rng.randint(15, 20) - place] for place, row in enumerate(rows)]  # for trends
    return Table(rng.sample(NAMES, len(rows[0])), rows, totals="keep")


class RandomForms:
    """Now and then a column or a value has the wrong type, so that some forms are refused."""

    def __init__(self, table, rng):
        self.rng, self.evaluator = rng, StrictEvaluator(table)
        self._made = {Kind.ROWS: [], Kind.VALUE: [], Kind.CLAIM: []}

    def node(self, kind, depth=3):
        rng = self.rng
        if kind is Kind.ROWS and (depth <= 0 or rng.random() < 0.4):
            return WHOLE_TABLE
        if self._made[kind] and depth < 3 and rng.random() < 0.08:
            return rng.choice(self._made[kind][-3:])
        choices = [one for name, one in OPERATORS.items() if one.result is kind and name == one.name]
        choices = [one for one in choices if depth > 0 or "rows" in one.fields]
        families = list(dict.fromkeys(one.family for one in choices))
        families += [Family.COMPARE] * 8 + [Family.GROUP, Family.HOP, Family.ALL, Family.MOST] * 2 + [Family.TREND]
        family = rng.choice([family for family in families if any(one.family is family for one in choices)])
        operator = rng.choice([one for one in choices if one.family is family])
        for _ in range(5):
            node = Node(operator.name, tuple(self._arguments(operator, depth - 1)))
            with suppress(FormError):
                self.evaluator.evaluate(node)
                self._made[kind] += [node] * (len(str(node)) < 300)
                break
            if rng.random() < 0.1:
                break
        return node

    def _arguments(self, operator, depth):
        rng = self.rng
        if operator.family is Family.AND:
            return [self.node(Kind.CLAIM, depth), self.node(Kind.CLAIM, depth)]
        if "left" in operator.fields:
            left = self.node(Kind.VALUE, depth) if rng.random() < 0.95 else leaf(rng.choice(LITERALS))
            sides = [left, self._value_like(left, depth)]
            return sides if rng.random() < 0.8 else sides[::-1]
        rows = self.node(Kind.ROWS, depth)
        names = list(self.evaluator.header(rows))
        rng.shuffle(names)
        if rng.random() < 0.9:
            names.sort(key=lambda name: self._misfits(operator, rows, name))
        if operator.family is Family.GROUP and "column" in operator.fields:
            names = [rng.choice(names[1:]), names[0]]
        if operator.variant is Family.COUNT:
            names = [name for name in names if name != "count"]
        arguments = [rows, *map(Node, names[: operator.parameters.count(Kind.COLUMN)])]
        if "rank" in operator.fields:
            arguments.append(leaf(rng.choice("123")))
        if "value" in operator.fields:
            count = rng.randint(1, 3) if operator.family is Family.FILTER_IN else 1
            arguments += [self._value_like(Node("hop", tuple(arguments)), depth) for _ in range(count)]
        return arguments

    def _misfits(self, operator, rows, name):
        with suppress(FormError):
            kind = self.evaluator.column(rows, name).type
            if operator.family is Family.PERIOD:
                return kind is not ColumnType.DATE
            if operator.family in (Family.SUM, Family.AVG, Family.MEDIAN, Family.CORRELATION, Family.GROUP):
                return kind in (ColumnType.DATE, ColumnType.TEXT) and "column" in operator.fields
            return kind is ColumnType.TEXT and operator.direction != 0
        return False

    def _value_like(self, node, depth):
        rng, draw = self.rng, self.rng.random()
        if draw < 0.15 and depth >= 0:
            return self.node(Kind.VALUE, depth)
        if draw < 0.35 and "column" in node.fields:
            operator = rng.choice(["hop", "hop", "max", "avg", "median"])
            rows = rng.choice([node.rows, self.node(Kind.ROWS, min(depth, 1))])
            return Node(
                operator, (rows if node.column in self.evaluator.header(rows) else node.rows, Node(node.column))
            )
        with suppress(FormError):
            if draw < 0.9 and node.args and (values := self.evaluator.evaluate(node)).options:
                amount = rng.choice(values.options)
                if not isinstance(amount, Decimal):
                    return leaf(rng.choice([str.upper, str])(rng.choice(values.texts())))
                digits = rng.choice([1, 2, 3, 3, *[8] * 3 * (len(amount.as_tuple().digits) < 20)])
                shown = EXACT.quantize(amount, Decimal(1).scaleb(amount.adjusted() - digits + 1)).normalize()
                return leaf(f"{shown}" if rng.random() < 0.2 else values.column.write(shown))
        return leaf(rng.choice(LITERALS))
