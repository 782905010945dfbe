"""The public interface of whichever logic2text is on the path, as plain data."""

import argparse
import contextlib
import dataclasses
import importlib
import inspect
from unittest import mock

PACKAGES = ("logic2text", "logic2text.training", "tablelogic")
# What examples/train.py and the metric scripts use beyond `__all__`. Users keep copies of both.
USED_BY_SCRIPTS = {
    "logic2text.training.run": (
        "blec_star_on",
        "checkpoint_to_resume",
        "prepare",
        "save_and_report",
        "sets_to_report",
        "training_arguments",
        "training_records",
    ),
    "tablelogic.blec": ("blec_errors", "blec_star_errors"),
}


def names():
    """Each public name, method and field, with its parameters if it can be called."""
    found = {}
    for module, exported in (
        {name: importlib.import_module(name).__all__ for name in PACKAGES} | USED_BY_SCRIPTS
    ).items():
        for name in exported:
            value = getattr(importlib.import_module(module), name)
            found[f"{module}.{name}"] = _parameters(value)
            for member in _own_members(value) if inspect.isclass(value) else ():
                found[f"{module}.{name}.{member}"] = _parameters(getattr(value, member, None))
    return found


def flags():
    """Each command's flags and positional arguments, with their choices and whether they are required."""
    from logic2text.training import Recipe
    from logic2text_cli import main

    return _flags(_parser_of(main), "logic2text") | _flags(_parser_of(Recipe.from_command_line), "train.py")


def _own_members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith(PACKAGES)]
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    members = {*fields, *(name for base in ours for name in vars(base))}
    return sorted(name for name in members if not name.startswith("_") or name == "__call__")


def _parameters(value):
    """`[name, kind, required]` for each."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [each.name, each.kind.name, each.default is each.empty and "VAR" not in each.kind.name] for each in parameters
    ]


def _parser_of(command):
    parse = mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit)
    with parse as parsed, contextlib.suppress(SystemExit):
        command([])
    # A subcommand gets its flags only once the arguments name it.
    listed = [one for one in parsed.call_args.args[0]._actions if isinstance(one, argparse._SubParsersAction)]
    with parse as parsed, contextlib.suppress(SystemExit):
        command([name for action in listed for name in action.choices])
    return parsed.call_args.args[0]


def _flags(parser, command):
    found, positions = {command: {}}, iter(range(len(parser._actions)))
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                found |= _flags(subparser, f"{command} {name}")
            continue
        for flag in action.option_strings or [f"argument {next(positions)}"]:
            choices = action.choices and sorted(map(str, action.choices))
            found[command][flag] = {"choices": choices, "required": action.required, "switch": action.nargs == 0}
    return found
