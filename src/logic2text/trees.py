"""Map tokens to tree nodes. The collator and the models build the mask from the result, `structure`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from transformers import PreTrainedTokenizerBase

from tablelogic import InputError
from tablelogic.language.forms import Piece

MASK_RULES = ("released", "strict")


def tree_structure(
    tokenizer: PreTrainedTokenizerBase,
    text: str,
    spans: Sequence[tuple[int, int]],
    parents: Sequence[int | Iterable[int] | None],
    add_special_tokens: bool = True,
) -> list[list[int]]:
    """Map each token of `tokenizer(text)` to its node in a tree or graph over the text.

    Args:
        tokenizer: any fast tokenizer.
        text: the model's input.
        spans: each node's start and end in `text`. Where spans overlap, the shortest has the character. Tokens
            outside all spans see, and are seen by, everything.
        parents: for each node, the index of its parent, a list of several, or None (or -1) for a root.
        add_special_tokens: as in the call to the tokenizer.

    Returns:
        The `structure` feature: for each token, its node and then its parents, counted from 1 and padded with 0.

    Example:
        >>> from transformers import AutoTokenizer
        >>> tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
        >>> tree_structure(tokenizer, "the highest", [(0, 11), (4, 11)], [None, 0], add_special_tokens=False)
        [[1, 0], [2, 1]]
    """
    if len(spans) != len(parents):
        raise InputError(f"there are {len(spans)} spans and {len(parents)} parents, and each node needs one of each")
    if not tokenizer.is_fast:
        raise TypeError("tree_structure needs a fast tokenizer, whose offsets tell each token's node.")
    listed = [list(each) if isinstance(each, Iterable) else [-1 if each is None else each] for each in parents]
    width = max([1, *map(len, listed)])
    owners = [[0] * (1 + width)] * len(text)
    for node, (start, end) in sorted(enumerate(spans), key=lambda pair: pair[1][0] - pair[1][1]):
        if not 0 <= start <= end <= len(text):
            raise InputError(f"node {node} has the span ({start}, {end}), and the text has {len(text)} characters")
        for parent in listed[node]:
            if not -1 <= parent < len(spans) or parent == node:
                raise InputError(f"node {node} has the parent {parent}, which is not the index of another node")
        owner = [int(index) + 1 for index in (node, *listed[node])] + [0] * (width - len(listed[node]))
        owners[start:end] = [owner] * (end - start)
    return structure_of(tokenizer(text, add_special_tokens=add_special_tokens, return_offsets_mapping=True), owners)


def structure_of(encoding: Mapping[str, list], owners: Sequence[Sequence[int]]) -> list[list[int]]:
    """Give each token the node and parents of its last character. Special tokens, at offsets (0, 0), get zeros."""
    no_node = [0] * (len(owners[0]) if owners else 2)
    return [list(owners[max(start, end - 1)] if end else no_node) for start, end in encoding["offset_mapping"]]


def with_punctuation_as_nodes(pieces: Sequence[Piece]) -> list[Piece]:
    """Apply the strict rule: make each of `{ ; }` a leaf under its operator, so that it no longer sees everything."""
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
