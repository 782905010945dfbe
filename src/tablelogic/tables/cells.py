"""Typed cells as text."""

import datetime
import json
from decimal import Decimal
from typing import Any

from tablelogic.tables.numbers import write_duration


def cell_text(cell: Any) -> str:
    """A typed cell, from a spreadsheet, JSON or a DataFrame, as a person would write it."""
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}" if abs(cell) < 1e30 else str(cell)  # 15 digits hide binary noise
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time() and cell.tzinfo is None:
        return cell.date().isoformat()
    if isinstance(cell, datetime.timedelta):
        return write_duration(Decimal(cell_text(cell.total_seconds())), with_hours=True)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell).strip()
