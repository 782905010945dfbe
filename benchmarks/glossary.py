"""How often the glossary gives a column its labelled role, on tables that it was not tuned on.

python benchmarks/glossary.py FOLDER_OF_TABLES
"""

import sys
import warnings
from collections import Counter
from pathlib import Path

import yaml

from tablelogic import InputError, Table, TableWarning


def read(path):
    """With only the options that a file needs to open at all."""
    try:
        return Table.read(path, number_duplicates=True)
    except InputError:
        return Table.read(path, number_duplicates=True, encoding="latin-1")


def main(folder):
    labels = yaml.safe_load(Path(__file__).with_name("glossary_roles.yaml").read_text("utf-8"))
    right, total = Counter(), Counter()
    for name, headers_by_role in labels.items():
        columns = read(folder / name).glossary.columns
        for role, headers in headers_by_role.items():
            for header in headers:
                # A second header row lengthens a header. A column that was left out counts as wrong.
                matches = [meaning for meaning in columns if meaning.header.startswith(header)]
                found = min(matches, key=lambda meaning: len(meaning.header)).role if matches else "left out"
                total[role] += 1
                right[role] += found == role
                if found != role:
                    print(f"{name}: {header!r} is {role}, not {found}")
    for role, count in total.most_common():
        print(f"{role}: {right[role]} of {count}")
    print(f"{right.total()} of {total.total()} columns in {len(labels)} tables: {right.total() / total.total():.1%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", TableWarning)
    main(Path(sys.argv[1]))
