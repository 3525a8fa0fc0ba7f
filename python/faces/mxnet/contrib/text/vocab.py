"""Numbers for tokens."""

from __future__ import annotations

from _arrays.engine import Any


class Vocabulary:
    """The unknown token is 0. The reserved tokens follow, and then the counted ones, by frequency and by name."""

    def __init__(
        self,
        counter: Any = None,
        most_freq_count: int | None = None,
        min_freq: int = 1,
        unknown_token: Any = "<unk>",
        reserved_tokens: Any = None,
    ) -> None:
        special = [unknown_token, *(reserved_tokens or ())]
        if min_freq < 1:
            raise AssertionError(f"min_freq must be positive, not {min_freq}")
        if len(set(special)) != len(special):
            raise AssertionError("the reserved tokens must differ from each other and from the unknown token")
        ranked = sorted(sorted((counter or {}).items()), key=lambda pair: -pair[1])
        counted = [token for token, count in ranked if count >= min_freq and token not in special]
        self.unknown_token, self.reserved_tokens = unknown_token, None if reserved_tokens is None else special[1:]
        self.idx_to_token = special + counted[:most_freq_count]
        self.token_to_idx = {token: index for index, token in enumerate(self.idx_to_token)}

    def __len__(self) -> int:
        return len(self.idx_to_token)

    def to_indices(self, tokens: Any) -> Any:
        """A token's number, or a list of them for a list."""
        if isinstance(tokens, list):
            return [self.token_to_idx.get(token, 0) for token in tokens]
        return self.token_to_idx.get(tokens, 0)

    def to_tokens(self, indices: Any) -> Any:
        """A number's token, or a list of them for a list."""
        if isinstance(indices, list):
            return list(map(self.to_tokens, indices))
        if not hasattr(indices, "__index__") or not -len(self) <= indices < len(self):
            raise ValueError(f"{indices!r} is not the number of one of the {len(self)} tokens")
        return self.idx_to_token[indices]
