"""Programs written against a release keep working: its interface may grow, but loses and reorders nothing."""

import json
from pathlib import Path

import pytest

from released import interface

RELEASES = [json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("*.json"))]

# Members that no page of the docs showed, and that have been removed.
UNDOCUMENTED = ("extra_repr", "limit_training_vocabulary", "peft_config", "ranked", "rerank_with")


def breaks(old, new):
    """Why a call that suited the parameters `old` may not suit `new`."""

    def positional(parameters):
        return [name for name, kind, _ in parameters if kind.startswith("POSITIONAL")]

    found = [f"{name} is gone" for name, *_ in old if name not in [each[0] for each in new]]
    found += [
        f"{name} is now required"
        for name, kind, needed in new
        if needed and not any(n == name and r for n, _, r in old)
    ]
    if positional(new)[: len(positional(old))] != positional(old):
        found.append("the order has changed")
    return found


def test_breaks_are_told_from_additions():
    a, b = ["a", "POSITIONAL_OR_KEYWORD", True], ["b", "POSITIONAL_OR_KEYWORD", False]
    assert not breaks([a], [a, b])
    assert all(breaks(old, new) for old, new in (([a, b], [a]), ([a, b], [b, a]), ([b], [b, a])))


@pytest.mark.parametrize("release", RELEASES)
def test_names_and_their_arguments_stay(release):
    old, new = {name: value for name, value in release.items() if not isinstance(value, dict)}, interface.names()
    old = {name: value for name, value in old.items() if name.rpartition(".")[2] not in UNDOCUMENTED}
    assert not old.keys() - new.keys()
    assert not {name: why for name, value in old.items() if value and (why := breaks(value, new[name] or []))}


@pytest.mark.parametrize("release", RELEASES)
def test_commands_and_their_flags_stay(release):
    commands = interface.flags()
    for command, old in ((name, value) for name, value in release.items() if isinstance(value, dict)):
        new = commands[command]
        assert not old.keys() - new.keys(), command
        for flag, now in new.items():
            then = old.get(flag, now | {"required": False})
            assert now["required"] <= then["required"] and now["switch"] == then["switch"], (command, flag)
            if now["choices"]:
                assert then["choices"] and set(then["choices"]) <= set(now["choices"]), (command, flag)
