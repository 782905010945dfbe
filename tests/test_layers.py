import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest

from support import LEAGUE, ROOT, SAMPLE, SCORE_FORM

LAYERS = ("tablelogic", "pairaudit", "logic2text", "logic2text_app", "logic2text_mcp", "logic2text_cli")
# The parts of a package, from the top down. A part imports only from the lines below its own.
# "*" stands for the flat modules that are not named. A folder must always be named.
PARTS = {
    "tablelogic": [
        "__init__",
        "refreshing suggestion",
        "comparison",
        "audit description",
        "counterfactual evaluation",
        "writing",
        "checking realization",
        "claims",
        "search wording",
        "sql",
        "execution",
        "table",
        "engines glossary",
        "english",
        "tables",
        "blec io pages",
        "language",
        "errors lexicon",
    ],
    "tablelogic.checking": ["__init__", "rules", "alignment", "tagging verdict"],
    "logic2text": [
        "__init__ experiments",
        "pictures pipelines training",
        "loading",
        "generation",
        "*",
        "runtimes",
        "structure_mask",
    ],
}
MODULES = {
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "src").rglob("*.py")
}


def imports_under(node, module):
    """Yield every module that is imported, also inside a function or only for the type checker."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        package = MODULES[module].relative_to(ROOT / "src").parts[: -node.level] if node.level else ()
        source = ".".join(filter(None, (*package, node.module)))
        yield from (f"{source}.{alias.name}" if f"{source}.{alias.name}" in MODULES else source for alias in node.names)
    else:
        for child in ast.iter_child_nodes(node):
            yield from imports_under(child, module)


IMPORTS = {name: set(imports_under(ast.parse(path.read_text("utf-8")), name)) for name, path in MODULES.items()}


def package_of(module):
    return module.partition(".")[0]


def imported_by(*packages):
    return {name for module, names in IMPORTS.items() if package_of(module) in packages for name in names}


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_down(package):
    imported = set(map(package_of, imported_by(package)))
    assert "tablelogic" in imported
    assert not imported & set(LAYERS[LAYERS.index(package) + 1 :])


def part_of(module, package):
    """Return the folder or flat module of `package` that holds a module, or None if it lies outside."""
    if not f"{module}.".startswith(f"{package}."):
        return None
    part = f"{module}.__init__".removeprefix(f"{package}.").partition(".")[0]
    is_flat = not ROOT.joinpath("src", *package.split("."), part).is_dir()
    named = " ".join(PARTS[package]).split()
    return "*" if is_flat and part not in named and "*" in named else part


@pytest.mark.parametrize("package", PARTS)
def test_imports_point_down_within_a_package(package):
    depths = {part: depth for depth, line in enumerate(PARTS[package]) for part in line.split()}
    parts = {module: part for module in MODULES if (part := part_of(module, package))}
    assert set(parts.values()) == set(depths), "give each folder and module its place in PARTS"
    upward = [
        f"{module} imports {other}"
        for module, part in parts.items()
        for other in sorted(IMPORTS[module] & parts.keys())
        if parts[other] != part and depths[parts[other]] <= depths[part]
    ]
    assert upward == []


def test_imports_for_typing_and_inside_functions_count():
    source = "if TYPE_CHECKING:\n    from tablelogic import table\ndef run():\n    import tablelogic.sql"
    assert set(imports_under(ast.parse(source), "tablelogic.blec")) == {"tablelogic.table", "tablelogic.sql"}


def test_only_the_plugin_imports_torch():
    imported = set(
        map(package_of, imported_by("tablelogic", "pairaudit", "logic2text_app", "logic2text_mcp", "logic2text_cli"))
    )
    assert not imported & {"torch", "transformers", "peft", "accelerate", "evaluate"}


def test_the_pair_audit_uses_no_forms_and_no_tables():
    borrowed = {name.removeprefix("tablelogic.") for name in imported_by("pairaudit") if package_of(name) == LAYERS[0]}
    assert {name.partition(".")[0] for name in borrowed} <= {
        "errors",
        "english",
        "evaluation",
        "io",
        "lexicon",
        "pages",
    }
    assert not borrowed & {"io.records", "evaluation.scores", "evaluation.report"}


def test_no_modules_import_each_other_in_a_circle():
    assert "logic2text.experiments.sweeps.plan" in IMPORTS["logic2text_cli.sweep"]  # an import inside a function
    TopologicalSorter({module: names - {module} for module, names in IMPORTS.items()}).prepare()


def test_what_is_imported_is_declared():
    def plain(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [name for extra, names in project["optional-dependencies"].items() if extra != "dev" for name in names]
    declared, providers = set(map(plain, project["dependencies"] + extras)), packages_distributions()
    outside = set(map(package_of, imported_by(*LAYERS))) - sys.stdlib_module_names - set(LAYERS)
    assert not {name for name in outside if declared.isdisjoint(map(plain, providers.get(name, [name])))}


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["generate", "--form", SCORE_FORM, "--model", "rules"],
        ["describe", LEAGUE, "--format", "html", "--model", "rules"],
        ["evaluate", "--input", SAMPLE / "test.jsonl", "--model", "rules"],
        ["audit", "forms", SAMPLE / "train.jsonl"],
        ["audit", "pairs", SAMPLE / "pairs.csv"],
        ["augment", "--input", SAMPLE / "test.jsonl"],
        ["register"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_commands_without_a_model_run_without_torch(arguments):
    program = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import logic2text_cli.__main__"
    assert subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, check=True).stdout
