"""Writes the exact prompt that `--chat-model` sends for each table in a folder, so that any model can answer it.

    python benchmarks/chat_prompts.py TABLES PROMPTS                 # writes PROMPTS/NAME.txt for each table NAME
    python benchmarks/reading.py sheet TABLES OUT --replies REPLIES  # replays each REPLIES/NAME.json into a sheet

A prompt is recorded, and a reply is played back, by a stand-in for a chat server on loopback. Both thus go through the
real command and the real client.
"""

import argparse
from pathlib import Path

from chat_stand_in import stand_in
from reading import CHECKOUT, run_command, tables_in


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("prompts", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every n-th table")
    options = parser.parse_args()
    options.prompts.mkdir(parents=True, exist_ok=True)

    def record(name, messages):
        text = "".join(f"[{message['role']}]\n{message['content']}\n\n" for message in messages)
        (options.prompts / f"{name}.txt").write_text(text, "utf-8")
        return '{"columns": {}}'

    with stand_in(record) as url:
        for table in tables_in(options):
            run_command("glossary", table, CHECKOUT, ("--chat-model", table.name, "--chat-url", url))


if __name__ == "__main__":
    main()
