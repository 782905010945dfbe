"""Encode records into tokens that know their node."""

import shutil
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import BatchFeature, PreTrainedTokenizerBase, ProcessorMixin
from transformers.utils import CONFIG_NAME

from logic2text.adapters import adapter_backbone, find_file
from logic2text.checkpoints import masked_config, register_saved_family, save_config_and_code, tokenizer_options
from logic2text.configuration import FORMAT_VERSION, require_known_format
from logic2text.data_collator import DataCollatorWithStructureMask
from logic2text.runtimes.hypothesis import POOLINGS
from logic2text.saving import show_pipeline_in_card
from logic2text.structure_mask import IGNORED_LABEL
from logic2text.trees import MASK_RULES, structure_of, with_punctuation_as_nodes
from logic2text.verbatim_tokens import VerbatimTokenizer, unescape
from tablelogic import InputError
from tablelogic.english.words import as_sentence, space_out
from tablelogic.io.records import CONTEXT_FIELDS, FIELDS, form_of, name_of
from tablelogic.language.compact import compact_pieces
from tablelogic.language.forms import Piece
from tablelogic.writing.context import caption_of, stated_style, style_of
from tablelogic.writing.glossed import Glossed
from tablelogic.writing.spelling import DATASET, Spelling
from tablelogic.writing.verbatim import verbatim_pieces

PROMPT = "Describe the logical form:"
GLOSSED, VERBATIM = "glossed", "verbatim"
INPUT_FORMATS = ("paper", "compact", GLOSSED, VERBATIM)
_ENTRY = "package_entry"
RERANKER_FOLDER = "evaluator"
_RERANKER_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_DEFAULT_MAX_LENGTH = 1024
_RECORDS_FOR_A_VOCABULARY = 2_000


class Logic2TextProcessor(ProcessorMixin):
    """Turn records into model inputs. It is saved with the checkpoint, so training and generation cannot disagree.

    Args:
        tokenizer: any fast tokenizer. One without a padding token is given its end token for that.
        use_structure_mask: whether to give the `structure` that masks are built from.
        is_encoder_decoder: True to keep the sentence apart from the input (T5), False to append it (Llama). By
            default True if the tokenizer closes texts with an end token, as encoders' tokenizers do.
        max_length: the most tokens that the model may read; by default the tokenizer's limit, up to 1,024.
        input_format: "paper" for the prompt, the caption and the form as it is printed; "compact" for about half as
            many tokens with the same meaning; "glossed" for that with the style, the rows' noun and units, and with
            stand-ins for long numbers and names, which needs `exact_copy`; "verbatim" for the same fields with the
            form in the order of its steps and every value as it is written, so that decoding alone gives the sentence.
        output_vocabulary: the ids that sentences use beside their input's, to which a recipe's `limit_vocabulary`
            cuts the output layer in training. Generation considers every token.
        exact_copy: show the model lower-case, spaced text with stand-ins for words that its tokenizer lacks. `restore`
            then gives names and numbers back as the record has them.
        add_start_token: begin the decoder's text with the start token. By default True if the tokenizer begins texts
            with it, as BART's and Llama's do.
        mask_rule: "released" for the rule of the authors' code, under which `{ ; }` see everything; "strict" for that
            of the paper's text, under which they see only their operator.
        analytic_operators: the operators beyond Logic2Text's that the model was trained on. The rules word the others.
        training_data: SHA-256 digests of what the model was trained on.
        reranks: whether the checkpoint has a classifier in `evaluator/` that reorders the beams, as SNOWBALL's has.
        min_confidence: the least confidence in a sentence that the guard accepts. None for no limit.
        confidence_pooling: whether that is the "mean", the "sum" or the "min" of its tokens' log-probabilities.

    Example:
        >>> from transformers import AutoTokenizer
        >>> processor = Logic2TextProcessor(AutoTokenizer.from_pretrained("google-t5/t5-small"))
        >>> batch = processor({"logic_str": "only { all_rows }", "sent": "there is one row ."}, return_tensors="pt")
        >>> list(batch), processor.batch_decode(batch["labels"])
        (['input_ids', 'attention_mask', 'structure_mask', 'labels'], ['there is one row .'])
    """

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        use_structure_mask: bool = True,
        is_encoder_decoder: bool | None = None,
        max_length: int | None = None,
        input_format: str = "paper",
        output_vocabulary: list[int] | None = None,
        exact_copy: bool = False,
        format_version: int = FORMAT_VERSION,
        add_start_token: bool | None = None,
        mask_rule: str = "released",
        analytic_operators: Sequence[str] = (),
        training_data: Mapping[str, str] | None = None,
        reranks: bool = False,
        min_confidence: float | None = None,
        confidence_pooling: str = "mean",
    ) -> None:
        for name, value, choices in (
            ("input_format", input_format, INPUT_FORMATS),
            ("mask_rule", mask_rule, MASK_RULES),
            ("confidence_pooling", confidence_pooling, POOLINGS),
        ):
            if value not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        if input_format == GLOSSED and not exact_copy:
            raise ValueError("the glossed input needs exact_copy=True, which puts back what its stand-ins replace")
        if input_format == VERBATIM and exact_copy:
            raise ValueError("the verbatim input has no stand-ins to put back, so leave exact_copy out")
        require_known_format(format_version, "processor")
        if not getattr(tokenizer, "is_fast", False):
            raise TypeError(
                "Logic2TextProcessor needs a fast tokenizer, whose offsets tell each token's node: "
                'Logic2TextProcessor(AutoTokenizer.from_pretrained("google-t5/t5-small")).'
            )
        if is_encoder_decoder is None:
            is_encoder_decoder = tokenizer("a")["input_ids"][-1] == tokenizer.eos_token_id
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        tokenizer.padding_side = "right" if is_encoder_decoder else "left"
        super().__init__(tokenizer)
        self.use_structure_mask = use_structure_mask
        self.is_encoder_decoder = is_encoder_decoder
        self.max_length = max_length or min(tokenizer.model_max_length, _DEFAULT_MAX_LENGTH)
        self.input_format = input_format
        self.output_vocabulary = output_vocabulary
        self.exact_copy = exact_copy
        self.format_version = format_version
        self.mask_rule = mask_rule
        self.analytic_operators = list(analytic_operators)
        self.training_data = dict(training_data or {})
        self.reranks = reranks
        self.min_confidence = min_confidence
        self.confidence_pooling = confidence_pooling
        self.reranker_folder: Path | None = None
        self._verbatim = VerbatimTokenizer(tokenizer)
        starts_texts = tokenizer("a")["input_ids"][0] == tokenizer.bos_token_id
        self.add_start_token = starts_texts if add_start_token is None else add_start_token

    @classmethod
    def get_processor_dict(cls, pretrained_model_name_or_path: Any, **kwargs: Any) -> tuple[dict, dict]:
        saved, unused = super().get_processor_dict(pretrained_model_name_or_path, **kwargs)
        # A processor that was saved before this setting existed added none.
        return saved and {"add_start_token": False} | saved, unused

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        register_saved_family(str(pretrained_model_name_or_path), **kwargs)  # the tokenizer's loader reads the config
        mended = tokenizer_options(str(pretrained_model_name_or_path), **kwargs)
        processor = super().from_pretrained(pretrained_model_name_or_path, *args, **mended | kwargs)
        if getattr(processor, "reranks", False):
            options = kwargs | {"subfolder": Path(kwargs.get("subfolder") or "", RERANKER_FOLDER).as_posix()}
            files = [find_file(str(pretrained_model_name_or_path), name, **options) for name in _RERANKER_FILES]
            if not all(files):
                raise ValueError(f"it reranks with the model in {RERANKER_FOLDER}/, which is missing or incomplete")
            processor.reranker_folder = Path(str(files[0])).parent.absolute()
        return processor

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        """Save the settings, tokenizer and any reranker. Beside an adapter, add the masked model's config and code."""
        base = adapter_backbone(str(save_directory)) if Path(save_directory).is_dir() else None
        if base and self.use_structure_mask and not Path(save_directory, CONFIG_NAME).exists():
            try:
                save_config_and_code(masked_config(base[0], **base[1]), save_directory)
            except InputError as error:
                warnings.warn(f"`AutoModel` will not find this adapter's masked class: {error}", stacklevel=2)
        target = Path(save_directory, RERANKER_FOLDER)
        if self.reranker_folder and self.reranker_folder.resolve() != target.resolve():
            target.mkdir(parents=True, exist_ok=True)
            for name in _RERANKER_FILES:
                shutil.copyfile(self.reranker_folder / name, target / name)
        Path(save_directory).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(Path(__file__).with_name(f"{_ENTRY}.py"), Path(save_directory, f"{_ENTRY}.py"))
        show_pipeline_in_card(save_directory)
        return super().save_pretrained(save_directory, *args, **kwargs)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"auto_map": {"AutoProcessor": f"{_ENTRY}.{type(self).__name__}"}}

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoProcessor") -> None:
        """Do nothing. The stock method would have this file copied into saved folders, where it cannot run alone."""

    @property
    def pad_token_id(self) -> int:
        return self.tokenizer.pad_token_id

    @property
    def reads_context(self) -> bool:
        """Whether the input has a record's `rows`, `units` and `style`."""
        return self.input_format in (GLOSSED, VERBATIM)

    def __call__(
        self,
        records: Mapping[str, Any] | Iterable[Mapping[str, Any]],
        return_tensors: str | None = None,
        *,
        padding: bool | str = False,
        pad_to_multiple_of: int | None = None,
    ) -> BatchFeature:
        """Encode records for the model.

        Args:
            records: one record, several, or a batch of columns as `Dataset.map(batched=True)` gives it. A record has
                `logic_str`, and may have `topic` and `sent`.
            return_tensors: "pt" for a padded batch with `structure_mask`, ready for the model.
            padding: True for that batch as lists.
            pad_to_multiple_of: round each padded length up to a multiple of this.

        Returns:
            `input_ids`, `attention_mask`, `structure` (each token's node and parent) and, given a sentence, `labels`.
        """
        if padding not in (False, "do_not_pad", True, "longest"):
            raise ValueError(
                f'padding must be True, False or "longest", not {padding!r}. For fixed lengths, use pad_to_multiple_of.'
            )
        pads = return_tensors is not None or padding in (True, "longest")
        if return_tensors not in (None, "pt"):
            raise ValueError(f'return_tensors must be "pt" or None, not {return_tensors!r}')
        if isinstance(records, str):
            raise TypeError('Pass a record, not a bare form: processor({"topic": caption, "logic_str": form}).')
        if not isinstance(records, Mapping):
            rows = list(records)
        elif isinstance(records.get("logic_str"), list):
            rows = rows_of(records)
        elif not pads:
            return BatchFeature(self.encode(records))
        else:
            rows = [records]
        features = [self.encode(record, index) for index, record in enumerate(rows)]
        if pads:
            batch = DataCollatorWithStructureMask(self, pad_to_multiple_of)(features)
            batch.pop("target_ids", None)
            return BatchFeature(batch if return_tensors else {name: tensor.tolist() for name, tensor in batch.items()})
        names = dict.fromkeys(name for feature in features for name in feature)
        return BatchFeature({name: [feature.get(name) for feature in features] for name in names})

    def encode(
        self, record: Mapping[str, Any], index: int | None = None, with_sentence: bool = True, to_learn: bool = False
    ) -> dict[str, list]:
        """Encode one record.

        Args:
            record: has `logic_str`, and may have `topic` and `sent`.
            index: its place in a list, for error messages.
            with_sentence: whether to encode `sent` as `labels`.
            to_learn: give no stand-in to a value that the sentence rewords, since the model would have to invent it.

        Returns:
            The record's features, as lists.
        """
        form_of(record, index)  # its error names the record's place
        pieces, sentence = self._model_texts(record, (with_sentence and record.get("sent")) or "", to_learn)
        if self.mask_rule == "strict":
            pieces = with_punctuation_as_nodes(pieces)
        input_ids, structure = self._tokenize_source(pieces)
        features: dict[str, list] = {"input_ids": input_ids}
        if sentence:
            labels = self._tokenize_sentence(sentence)
            if not self.is_encoder_decoder:
                features["input_ids"] = input_ids + labels
                structure += [[0, 0]] * len(labels)
                labels = [IGNORED_LABEL] * len(input_ids) + labels
            features["labels"] = labels
        # A decoder's sentence needs a place after the prompt.
        length = max(map(len, features.values())) + (not self.is_encoder_decoder and "labels" not in features)
        if length > self.max_length:
            raise InputError(
                f"{name_of(record, index)} takes {length:,} tokens, and the model reads at most {self.max_length:,}. "
                "Shorten its caption or sentence, or split the form."
            )
        features["attention_mask"] = [1] * len(features["input_ids"])
        if self.use_structure_mask:
            features["structure"] = structure
        return features

    def fit_output_vocabulary(self, records: Iterable[Mapping[str, Any]]) -> None:
        """Set `output_vocabulary` to the tokens that these sentences do not copy from their input.

        Too few records would leave out common words, so they leave it unset.
        """
        features = [self.encode(record, to_learn=True) for record in records]
        tokens = {token for feature in features for token in set(feature["labels"]) - set(feature["input_ids"])}
        enough = self.is_encoder_decoder and len(features) >= _RECORDS_FOR_A_VOCABULARY
        self.output_vocabulary = sorted(tokens) if enough else None

    def batch_decode(self, sequences: Iterable[Sequence[int]], **kwargs: Any) -> list[str]:
        """Return the sentence of each sequence of ids. See `decode`."""
        return [self.decode(token_ids, **kwargs) for token_ids in sequences]

    def decode(self, token_ids: Sequence[int], **kwargs: Any) -> str:
        """Turn token ids into a sentence on one line, with the data's own spacing.

        Args:
            token_ids: may include special tokens and the Trainer's -100, which are left out.
            **kwargs: go to the tokenizer's `decode`.

        Returns:
            The sentence. With `exact_copy`, it still needs `restore`.
        """
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False} | kwargs
        text = self.tokenizer.decode([int(token) for token in token_ids if token != IGNORED_LABEL], **options)
        text = " ".join(text.split())
        return unescape(text) if self.input_format == VERBATIM else text

    def restore(self, sentence: str, record: Mapping[str, Any]) -> str:
        """Put a decoded sentence into its record's style and, with `exact_copy`, its record's spelling.

        Args:
            sentence: what `decode` returned.
            record: the record that it was generated from.

        Returns:
            The finished sentence.
        """
        return self.restorer(record)(sentence)

    def restorer(self, record: Mapping[str, Any]) -> Callable[[str], str]:
        """Return `restore` for one record, which is faster for several of its sentences."""
        if self.input_format == GLOSSED:
            return Glossed(record, self._can_write).restore
        style = style_of(record) if self.input_format == VERBATIM else stated_style(record)
        if self.exact_copy:
            return Spelling(form_of(record), caption_of(record), self._can_write, style).restore
        if style is None:
            return str
        return space_out if style == DATASET else partial(as_sentence, root=form_of(record).root)

    def _model_texts(self, record: Mapping[str, Any], sentence: str, to_learn: bool) -> tuple[list[Piece], str]:
        """Return the pieces of the model's input, and the sentence as the model should write it."""
        if self.input_format == VERBATIM:
            return verbatim_pieces(record), " ".join(sentence.split())
        if self.input_format == GLOSSED:
            glossed = Glossed(record, self._can_write, sentence if to_learn else None)
            return glossed.pieces(), sentence and glossed.shown_sentence(sentence)
        form, caption = form_of(record), caption_of(record)
        if self.exact_copy:
            spelling = Spelling(form, caption, self._can_write)
            form, caption = spelling.form, spelling.caption
            sentence = sentence and spelling.shown_sentence(sentence)
        if self.input_format == "compact":
            return compact_pieces(form, caption), sentence
        return [Piece(f"{PROMPT} {caption}".strip()), *form.pieces()], sentence

    def _can_write(self, word: str) -> bool:
        if word.isascii() and word.isalnum():
            return True
        return self.decode(self._tokenize(word, add_special_tokens=False)["input_ids"]) == word

    def _tokenize_source(self, pieces: Sequence[Piece]) -> tuple[list[int], list[list[int]]]:
        if self.input_format == VERBATIM:
            input_ids, structure = self._tokenize_verbatim(pieces)
        else:
            text = "".join(piece.text for piece in pieces)
            owners = [(piece.node, piece.parent) for piece in pieces for _ in piece.text]
            encoding = self._tokenize(text, add_special_tokens=self.is_encoder_decoder)
            input_ids, structure = encoding["input_ids"], structure_of(encoding, owners)
        if not self.is_encoder_decoder:
            # The first word is predicted from this token, which unlike `= true` sees the whole form.
            separator = self._tokenize(" :", add_special_tokens=False)["input_ids"]
            start = [self.tokenizer.bos_token_id] if self.add_start_token else []
            input_ids = start + input_ids + separator
            structure = [[0, 0]] * len(start) + structure + [[0, 0]] * len(separator)
        return input_ids, structure

    def _tokenize_verbatim(self, pieces: Sequence[Piece]) -> tuple[list[int], list[list[int]]]:
        runs = list(zip(pieces, self._verbatim.encode([piece.text for piece in pieces]), strict=True))
        if self.is_encoder_decoder:
            start = [self.tokenizer.bos_token_id] if self.add_start_token else []
            runs = [(Piece(""), start), *runs, (Piece(""), [self.tokenizer.eos_token_id])]
        input_ids = [token for _, tokens in runs for token in tokens]
        return input_ids, [[piece.node, piece.parent] for piece, tokens in runs for _ in tokens]

    def _tokenize_sentence(self, sentence: str) -> list[int]:
        start = [self.tokenizer.bos_token_id] if self.add_start_token and self.is_encoder_decoder else []
        # The space lets a byte-level tokenizer spell the first word as it does inside the form.
        if self.input_format == VERBATIM:
            (words,) = self._verbatim.encode([" " + sentence])
        else:
            words = self._tokenize(" " + sentence, add_special_tokens=False)["input_ids"]
        return [*start, *words, self.tokenizer.eos_token_id]

    def _tokenize(self, text: str, add_special_tokens: bool) -> Mapping[str, list]:
        return self.tokenizer(
            text,
            add_special_tokens=add_special_tokens,
            split_special_tokens=True,  # "<|endoftext|>" in a cell is text
            return_offsets_mapping=True,
            verbose=False,
        )


def rows_of(columns: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Turn a batch of columns into records."""
    names = [name for name in (*FIELDS, *CONTEXT_FIELDS) if name in columns]
    return [dict(zip(names, row, strict=True)) for row in zip(*map(columns.get, names), strict=True)]
