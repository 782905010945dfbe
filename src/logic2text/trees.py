"""Which node each token belongs to: `structure`, from which the collator and the models build the mask."""

from collections.abc import Mapping, Sequence
from itertools import count

from transformers import PreTrainedTokenizerBase

from tablelogic import InputError
from tablelogic.language.forms import Piece

MASK_RULES = ("released", "strict")


def tree_structure(
    tokenizer: PreTrainedTokenizerBase,
    text: str,
    spans: Sequence[tuple[int, int]],
    parents: Sequence[int | None],
    add_special_tokens: bool = True,
) -> list[list[int]]:
    """The `structure` of `tokenizer(text)`, for any tree over the text.

    Node `i` covers the characters `spans[i]`, and its parent is node `parents[i]`: None or -1 for a root. Where spans
    overlap, the shortest has the character. Tokens outside all spans see, and are seen by, everything.
    """
    if len(spans) != len(parents):
        raise InputError(f"there are {len(spans)} spans and {len(parents)} parents, and each node needs one of each")
    if not tokenizer.is_fast:
        raise TypeError("tree_structure needs a fast tokenizer, whose offsets tell each token's node.")
    numbers = [0 if parent is None else parent + 1 for parent in parents]
    owners = [(0, 0)] * len(text)
    for node, (start, end) in sorted(enumerate(spans), key=lambda pair: pair[1][0] - pair[1][1]):
        if not 0 <= start <= end <= len(text):
            raise InputError(f"node {node} has the span ({start}, {end}), and the text has {len(text)} characters")
        if not 0 <= numbers[node] <= len(spans) or numbers[node] == node + 1:
            raise InputError(f"node {node} has the parent {parents[node]}, which is not the index of another node")
        owners[start:end] = [(node + 1, numbers[node])] * (end - start)
    return structure_of(tokenizer(text, add_special_tokens=add_special_tokens, return_offsets_mapping=True), owners)


def structure_of(encoding: Mapping[str, list], owners: Sequence[tuple[int, int]]) -> list[list[int]]:
    """A token has the node and parent of its last character. Special tokens, at offsets (0, 0), have none."""
    return [list(owners[max(start, end - 1)]) if end else [0, 0] for start, end in encoding["offset_mapping"]]


def with_punctuation_as_nodes(pieces: Sequence[Piece]) -> list[Piece]:
    """The strict rule: each of `{ ; }` is a leaf under its operator, and no longer sees everything."""
    numbers, operators, last, result = count(max(piece.node for piece in pieces) + 1), [], Piece(""), []
    for piece in pieces:
        mark = piece.text.strip()
        if piece.node:
            last = piece
        elif last.node:
            if mark == "{":
                operators.append(last.node)
            # The compact input has no braces, and a semicolon closes the leaf before it.
            piece = Piece(piece.text, next(numbers), operators[-1] if operators else last.parent)
            if mark == "}":
                operators.pop()
        result.append(piece)
    return result
