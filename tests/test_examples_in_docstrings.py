import doctest
import inspect
from importlib import import_module

import pytest

from support import ROOT

MODULES = [
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "src" / "tablelogic").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
@pytest.mark.parametrize("name", MODULES)
def test_examples_give_what_they_show(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert doctest.testmod(import_module(name), optionflags=doctest.ELLIPSIS).failed == 0


@pytest.mark.parametrize("name", import_module("tablelogic").__all__)
def test_every_public_function_and_class_has_an_example(name):
    public = getattr(import_module("tablelogic"), name)
    assert ">>> " in inspect.getdoc(public) or issubclass(public, Exception)
