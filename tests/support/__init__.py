"""Helpers shared by the tests."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "examples" / "sample"
LEAGUE = ROOT / "examples" / "tables" / "league.csv"
SCORE_FORM = "eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 } = true"
