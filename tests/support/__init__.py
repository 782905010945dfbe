"""Helpers shared by the tests."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "examples" / "sample"
LEAGUE = ROOT / "examples" / "tables" / "league.csv"
DELIVERIES = ROOT / "examples" / "tables" / "deliveries.csv"
# Most tests take the first four. The rest share their code with those, and take the models' contract.
FAMILIES = (
    "t5",
    "gpt2",
    "bart",
    "llama",
    "mistral",
    "qwen2",
    "qwen3",
    "gemma3_text",
    "smollm3",
    "phi3",
    "mt5",
    "t5gemma",
)
SCORE_FORM = "eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 } = true"
