"""Save and push a model together with its code, its Auto classes and a model card."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging import LogRecord
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from huggingface_hub import EvalResult, HfApi, ModelCard, ModelCardData
from transformers import AutoProcessor, PreTrainedConfig, ProcessorMixin
from transformers.utils import PROCESSOR_NAME, cached_file, logging

from .configuration import family_of

CARD_NAME = "README.md"

_CARD = """---
{metadata}
---
# {architecture}

This model{origin} is trained {masks} structure masks (Liu et al. 2022). Its checkpoint has format {format_version}.
Without the `logic2text` package, `AutoModel.from_pretrained(..., trust_remote_code=True)` loads the model alone.
{registration}
{usage}"""
_REGISTRATION = '\nIf the package does not list its family, first call `logic2text.register_backbone("{}")`.\n'
_PIPELINE_USAGE = """It turns a table's caption and a logical form into an English sentence.

```python
import logic2text  # registers the model and the pipeline
from transformers import pipeline

write = pipeline("logic2text", model="this folder or its Hub id")
write("eq { hop { argmax { all_rows ; score } ; attendance } ; 5032 } = true", caption="1998 season")
```

## Limits
The model puts a form into words; it never sees the table, and cannot tell whether the form is true. It can drop or
garble a clause. Unless its processor has the verbatim input or `exact_copy`, or it is a pointer-generator, it cannot
write characters that its tokenizer lacks.
"""
_TREE_USAGE = """Give it a text and that text's tree, written as they were in training.

```python
import logic2text
import torch
from transformers import AutoModel, AutoTokenizer

name = "this folder or its Hub id"
model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
text, spans, parents = "points > 40", [(0, 11), (0, 6), (9, 11)], [None, 0, 0]
inputs = tokenizer(text, return_tensors="pt")
if model.config.use_structure_mask:
    inputs["structure"] = torch.tensor([logic2text.tree_structure(tokenizer, text, spans, parents)])
print(tokenizer.decode(model.generate(**inputs, max_new_tokens=40)[0], skip_special_tokens=True))
```
"""


@contextmanager
def quiet_checkpoint_io() -> Iterator[None]:
    """Delay transformers' bars for loading and saving until there is something to wait for, and drop a false alarm."""

    def delayed(factory: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        kwargs = {"delay": 3} | kwargs
        return before(factory, args, kwargs) if before else factory(*args, **kwargs)

    def is_useful(record: LogRecord) -> bool:
        # T5's config ignores the setting that this advises, so every Flan-T5 checkpoint draws it.
        return "to tie shared.weight to lm_head.weight" not in record.getMessage()

    before, logger = logging.set_tqdm_hook(delayed), logging.get_logger("transformers.modeling_utils")
    logger.addFilter(is_useful)
    try:
        yield
    finally:
        logger.removeFilter(is_useful)
        logging.set_tqdm_hook(before)


def model_card(
    model: Any,
    tags: list[str] | None = None,
    has_processor: bool = True,
    name: str | None = None,
    eval_results: list[EvalResult] | None = None,
) -> ModelCard:
    """Build a model's card. It shows the pipeline if the model has our processor, and else a call on any tree."""
    config = model.config
    backbone = config.name_or_path if config.name_or_path and not Path(config.name_or_path).exists() else None
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        base_model=backbone,
        model_name=name,
        eval_results=eval_results,
        tags=["logic2text", "data-to-text", *(tags or ())],
    )
    return ModelCard(
        _CARD.format(
            metadata=metadata.to_yaml(),
            architecture=type(model).__name__,
            origin=f", which started from `{backbone}`," if backbone else "",
            masks="with" if config.use_structure_mask else "without",
            format_version=config.format_version,
            registration=_REGISTRATION.format(family_of(config.model_type))
            if type(model).__module__.endswith("modeling_auto")
            else "",
            usage=_PIPELINE_USAGE if has_processor else _TREE_USAGE,
        )
    )


def show_pipeline_in_card(folder: str | os.PathLike[str]) -> None:
    """Update the card that a model wrote into this folder, now that a processor joins it. Leave any other card."""
    card = Path(folder, CARD_NAME)
    if card.is_file() and _TREE_USAGE in (text := card.read_text("utf-8", errors="replace")):
        card.write_text(text.replace(_TREE_USAGE, _PIPELINE_USAGE), "utf-8")


class SavingMixin:
    """Mixin that saves and pushes a model together with its code and a card."""

    auto_classes: ClassVar[tuple[str, ...]]
    config: PreTrainedConfig

    @classmethod
    def auto_map(cls) -> dict[str, str]:
        """Return this class's entries in a config's `auto_map`. `register_for_auto_class` keeps only one."""
        return dict.fromkeys(cls.auto_classes, f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}")

    def save_pretrained(
        self, save_directory: str | os.PathLike[str], is_main_process: bool = True, *args: Any, **kwargs: Any
    ) -> None:
        """Save as the stock model does, with a model card unless the folder has one."""
        self.config.auto_map = self.auto_map()
        with quiet_checkpoint_io():
            super().save_pretrained(save_directory, is_main_process, *args, **kwargs)  # type: ignore[misc]
        card = Path(save_directory, CARD_NAME)
        if is_main_process and not card.exists():
            model_card(self, has_processor=Path(save_directory, PROCESSOR_NAME).exists()).save(card)

    def push_to_hub(
        self,
        repo_id: str,
        *,
        processor: ProcessorMixin | None = None,
        private: bool | None = None,
        token: bool | str | None = None,
        max_shard_size: int | str = "50GB",
        tags: list[str] | None = None,
        **commit_options: Any,
    ) -> str:
        """Upload weights, code, card and processor in one commit. A card that the repository has is kept.

        `processor` defaults to the one saved where the model was loaded from. The stock method would send none, and
        would put a blank template in place of the card.
        """
        source = self.config.name_or_path
        if (
            processor is None
            and source
            and cached_file(source, PROCESSOR_NAME, token=token, _raise_exceptions_for_missing_entries=False)
        ):
            processor = AutoProcessor.from_pretrained(source, token=token)
        if processor is None:
            warnings.warn(
                "The model is pushed without its processor. Pass `processor=`, or call `processor.push_to_hub` too.",
                stacklevel=2,
            )
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        revision = commit_options.get("revision")
        if revision and not revision.startswith("refs/pr") and not commit_options.get("create_pr"):
            api.create_branch(repo_id, branch=revision, exist_ok=True)
        with TemporaryDirectory() as folder:
            source_card = Path(source, CARD_NAME)
            if source and source_card.is_file() and not tags:
                card = ModelCard.load(source_card)
            else:
                card = model_card(self, tags, has_processor=processor is not None)
            card.save(Path(folder, CARD_NAME))
            self.save_pretrained(folder, max_shard_size=max_shard_size)
            if processor is not None:
                processor.save_pretrained(folder)
            kept = [CARD_NAME] if api.file_exists(repo_id, CARD_NAME, revision=revision) else None
            return api.upload_folder(repo_id=repo_id, folder_path=folder, ignore_patterns=kept, **commit_options)
