"""Draw one example as a page: its tree, its mask, and where the model looks as it writes each word."""

import copy
from itertools import groupby
from typing import Any

import torch

from logic2text.generation.writer import Writer
from logic2text.loading import DEFAULT_MODEL, load_trained
from logic2text.processing_pointer import PointerProcessor
from logic2text.structure_mask import IGNORED_LABEL
from tablelogic import Form, InputError
from tablelogic.errors import shorten
from tablelogic.language.forms import Node
from tablelogic.language.parser import as_form
from tablelogic.pages import render

MAX_TOKENS = 256
_LABEL_CHARACTERS = 28


def draw(form: Form | str, caption: str = "", *, model: Any = None, word: str | None = None) -> str:
    """Draw a form's tree, its mask, and the model's attention as it writes each word.

    Args:
        form: a logical form, or its text.
        caption: the table's caption.
        model: a folder, a Hub id or a "logic2text" pipeline; by default the model in the package.
        word: the word of the model's sentence whose attention shows first.

    Returns:
        A self-contained HTML page. In a notebook, show it with `IPython.display.HTML`.

    Example:
        >>> "<svg" in draw("only { all_rows }", model="outputs/model")
        True
    """
    record = {"topic": caption, "logic_str": str(as_form(form))}
    if hasattr(model, "processor"):
        network, processor = copy.deepcopy(model.model), model.processor  # its attention is about to be replaced
    else:
        network, processor = load_trained(str(model or DEFAULT_MODEL))
    if isinstance(processor, PointerProcessor):
        raise InputError("a picture shows a transformer's attention, and this model is a pointer-generator")
    source = processor(record, return_tensors="pt")
    if (length := source["input_ids"].shape[1]) > MAX_TOKENS:
        raise InputError(f"the form and caption take {length:,} tokens, and a picture shows at most {MAX_TOKENS}")
    ((sentence, *_),) = Writer(network, processor, exact=True).beams([processor.encode(record)])
    words = _attention_by_word(network, processor, record, sentence) if sentence else []
    chosen = next((at for at, (text, _) in enumerate(words) if word is None or text.lower() == word.lower()), None)
    if word is not None and chosen is None:
        raise InputError(f"{word!r} is not a word of the model's sentence: {sentence}")
    allowed = (
        source["structure_mask"][0] if "structure_mask" in source else torch.ones(length, length, dtype=torch.bool)
    )
    return render(
        "example",
        processor.restore(sentence, record),
        record=record,
        tree=_layout_tree(as_form(form).root),
        tokens=[processor.tokenizer.decode([token]).strip() or "␣" for token in source["input_ids"][0].tolist()],
        mask=[_runs(row) for row in allowed.tolist()],
        has_mask="structure_mask" in source,
        words=words,
        chosen=chosen,
    )


@torch.inference_mode()
def _attention_by_word(
    model: Any, processor: Any, record: dict[str, str], sentence: str
) -> list[tuple[str, list[float]]]:
    """Return each word with the last layer's attention on the input, averaged over heads, at its first token."""
    for part in (model, *model.children()):  # T5's two halves have configs of their own
        if hasattr(part, "set_attn_implementation"):
            part.set_attn_implementation("eager")
    batch = processor(record | {"sent": sentence}, return_tensors="pt").to(model.device)
    output, labels = model(**batch, output_attentions=True), batch["labels"][0]
    tokens = labels[labels != IGNORED_LABEL][:-1].tolist()
    if model.config.is_encoder_decoder:
        weights = output.cross_attentions[-1][0].float().mean(dim=0)
    else:
        prompt = int((labels == IGNORED_LABEL).sum())
        weights = output.attentions[-1][0].float().mean(dim=0)[prompt - 1 :, :prompt]
    starts: dict[int, int] = {}
    for step in range(len(tokens)):
        starts.setdefault(len(processor.decode(tokens[: step + 1]).split()), step)
    return [(text, weights[starts[at]].tolist()) for at, text in enumerate(processor.decode(tokens).split(), start=1)]


def _runs(row: list[bool]) -> list[tuple[int, int]]:
    """Return the start and length of each run of positions that may be attended to."""
    stretches = [list(places) for is_open, places in groupby(range(len(row)), row.__getitem__) if is_open]
    return [(places[0], len(places)) for places in stretches]


def _layout_tree(root: Node) -> list[dict[str, Any]]:
    """Place each node, in characters across and levels down. Leaves stand side by side, under their operator."""
    placed: list[dict[str, Any]] = []

    def place(node: Node, left: float, level: int) -> tuple[float, float]:
        label, right, children = shorten(node.text, _LABEL_CHARACTERS), left, []
        for argument in node.args:
            middle, right = place(argument, right, level + 1)
            children.append(middle)
        right = max(right, left + len(label) + 4)
        middle = (left + right) / 2
        placed.append({"label": label, "x": middle, "level": level, "children": children, "right": right})
        return middle, right

    place(root, 0, 0)
    return placed
