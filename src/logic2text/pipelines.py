"""`pipeline("logic2text")`."""

import os
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from torch.utils.data import Dataset as TorchDataset
from transformers import Pipeline

from logic2text.backbones import BACKBONES
from logic2text.generation.exact import flatten_generation_config
from logic2text.generation.writer import Writer
from logic2text.loading import PipelineCheckpoint, load_processor
from logic2text.processing import rows_of
from tablelogic import Form, InputError
from tablelogic.table import Table, as_table
from tablelogic.writing import MODEL, Sentence, as_asked, write
from tablelogic.writing.context import stated_style
from tablelogic.writing.spelling import STYLES

_BATCH_SIZE = 32


class Logic2TextPipeline(Pipeline):
    """Turn logical forms into sentences. Get one from `pipeline("logic2text")`.

    Args:
        inputs: a form, a record with `logic_str` and `topic`, or many of either.
        caption: the caption of inputs that have none.
        style: "natural" or "dataset", for inputs that state none.
        table: the table that the forms are about, whose glossary names its rows and columns.
        guard: False keeps the best beam whatever it says, as does asking for `num_return_sequences`.
        exact: use stock `generate` instead of the fast path. Any other keyword goes to `generate`.

    Returns:
        For each input, its `text`, and the `source` that wrote it: "model" or "rules".

    Example:
        >>> from transformers import pipeline
        >>> list(pipeline("logic2text", model="outputs/model")("only { all_rows }", caption="1998 cup"))
        ['text', 'source']
    """

    _load_processor = False  # `__init__` does, since the stock loader looks in an adapter's backbone
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __init__(self, model: Any, processor: Any = None, **kwargs: Any) -> None:
        model, name, hub = model if isinstance(model, PipelineCheckpoint) else (model, model.name_or_path, {})
        if not hasattr(model, "auto_classes"):  # also found on a PEFT wrapper, and on a saved copy of our classes
            raise TypeError(
                f"A {type(model).__name__} would ignore the structure mask. Pass a trained model's name, or "
                f"a StructureMasked… model, which these model types have: {', '.join(BACKBONES)}."
            )
        if processor is None or isinstance(processor, str):
            processor = load_processor(processor or name, **hub)
        if list(getattr(model, "hf_device_map", {}).values())[:1] == ["disk"]:
            model.hf_device_map = {
                "inputs": "cpu"
            } | model.hf_device_map  # the stock class puts inputs on the first device
        super().__init__(model, processor=processor, **{"batch_size": _BATCH_SIZE, **kwargs})
        self._writer = Writer(self.model, self.processor)
        self.analytic_operators, self.reads_context = self._writer.analytic_operators, self._writer.reads_context

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(inputs, Mapping) and isinstance(inputs.get("logic_str"), list):  # a batch of columns
            inputs = rows_of(inputs)
        elif hasattr(inputs, "iterrows"):  # pandas, which would iterate over the columns' names
            inputs = inputs.fillna("").to_dict("records")
        elif isinstance(inputs, Iterable) and not isinstance(inputs, str | Mapping | Generator | TorchDataset):
            inputs = list(inputs)  # such as a `datasets.Dataset`, or one of its columns
        return [] if isinstance(inputs, list) and not inputs else super().__call__(inputs, *args, **kwargs)

    def propose(
        self, records: Sequence[Mapping[str, Any]], confident_only: bool = False, **options: Any
    ) -> list[list[str] | InputError]:
        """Return each record's beams, so that the pipeline can be the `writer` of `tablelogic.describe`."""
        own = {name: value for name, value in self._forward_params.items() if name not in ("guard", "table")}
        return self._writer.propose(records, confident_only, **own | options)

    def _sanitize_parameters(
        self, caption: str | None = None, style: str | None = None, table: Any = None, **forward_kwargs: Any
    ) -> tuple[dict, dict, dict]:
        if style not in (None, *STYLES):
            raise ValueError(f"style must be one of {', '.join(STYLES)}, not {style!r}")
        defaults = {name: value for name, value in (("caption", caption), ("style", style)) if value is not None}
        return (
            defaults,
            flatten_generation_config(forward_kwargs) | ({} if table is None else {"table": as_table(table)}),
            {},
        )

    def preprocess(self, record: Mapping[str, Any] | Form | str, caption: str = "", style: str = "") -> dict[str, Any]:
        fields = {"topic": caption, **(record if isinstance(record, Mapping) else {"logic_str": record})}
        # Not tensors, so that stock batching only lists the records, and our collator pads them.
        return {"record": fields | {"style": stated_style(fields) or style}}

    def _forward(
        self, inputs: dict[str, Any], guard: bool = True, table: Table | None = None, **options: Any
    ) -> dict[str, Any]:
        batched = isinstance(inputs["record"], list)
        records = inputs["record"] if batched else [inputs["record"]]
        propose: Any = partial(self._writer.propose, batch_size=len(records), **options)
        if "num_return_sequences" in options:
            results = propose([as_asked(record, self, table) for record in records])
        else:
            traits = {"analytic_operators": self.analytic_operators, "reads_context": self.reads_context}
            results = write(records, SimpleNamespace(propose=propose, **traits), guard, table)
        outputs = []
        for result in results:
            if isinstance(result, InputError):
                raise result
            sentences = [result] if isinstance(result, Sentence) else [Sentence(text, MODEL) for text in result]
            outputs.append([sentence._asdict() for sentence in sentences])
        return {"sentences": outputs if batched else outputs[0]}

    def postprocess(self, outputs: dict[str, Any]) -> dict[str, str] | list[dict[str, str]]:
        sentences = outputs["sentences"]
        return sentences if len(sentences) > 1 else sentences[0]

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        # The stock method would leave out the processor, and copy this file, which needs the package anyway.
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> str:
        return self.model.push_to_hub(repo_id, processor=self.processor, **kwargs)


class RemoteCodePipeline(Logic2TextPipeline):
    """What `trust_remote_code=True` gives before the package is imported. `AutoModel` loads its model."""

    _load_processor = True
