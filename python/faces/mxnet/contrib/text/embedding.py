"""Vocabularies with a vector for each token: GloVe's, fastText's, a file's, or several joined."""

from __future__ import annotations

from _arrays.engine import ND, Any, ops
from mxnet import ndarray
from mxnet._catalog import Catalog
from mxnet._dialects import as_array, current_dialect
from mxnet.contrib.text._languages import LANGUAGES
from mxnet.contrib.text._vector_files import cached_file, read_vectors
from mxnet.contrib.text.vocab import Vocabulary
from mxnet.gluon._downloads import cache_folder, repository_url


class _TokenEmbedding(Vocabulary):
    """The base class. A subclass lists its files in `pretrained_file_name_sha1`, and calls `_load_embedding`."""

    pretrained_file_name_sha1: dict[str, Any] = {}
    idx_to_vec: Any
    vec_len: int

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        return pretrained_file_name

    @classmethod
    def _get_pretrained_file_url(cls, pretrained_file_name: str) -> str:
        name = cls._get_download_file_name(pretrained_file_name)
        return repository_url(f"gluon/embeddings/{cls.__name__.lower()}/{name}")

    @classmethod
    def _get_pretrained_file(cls, embedding_root: Any, pretrained_file_name: str) -> str:
        folder = f"{cache_folder(embedding_root, 'embeddings')}/{cls.__name__.lower()}"
        url, sha1 = (
            cls._get_pretrained_file_url(pretrained_file_name),
            cls.pretrained_file_name_sha1[pretrained_file_name],
        )
        return cached_file(folder, pretrained_file_name, url, sha1)

    @classmethod
    def _check_pretrained_file_names(cls, pretrained_file_name: str) -> None:
        if pretrained_file_name not in cls.pretrained_file_name_sha1:
            known = ", ".join(cls.pretrained_file_name_sha1)
            raise KeyError(f"{cls.__name__} has no file {pretrained_file_name!r}; choose from {known}")

    def _load_embedding(
        self, pretrained_file_path: Any, elem_delim: str, init_unknown_vec: Any, encoding: str = "utf8"
    ) -> None:
        """Add a file's tokens. Tokens that it lacks get zeros, but the unknown one `init_unknown_vec(shape=...)`."""
        tokens, matrix = read_vectors(pretrained_file_path, elem_delim, encoding)
        self.vec_len = matrix.shape[1]
        for token in tokens:
            if token not in self.token_to_idx:
                self.token_to_idx[token] = len(self.idx_to_token)
                self.idx_to_token.append(token)
        table = ndarray.zeros((len(self), self.vec_len))
        table[0] = as_array(init_unknown_vec(shape=self.vec_len), ND)
        rows = as_array(matrix, ND)
        self.idx_to_vec = ops.put(table, self._positions(tokens), rows, 0, False, dialect=current_dialect())

    def _positions(self, tokens: list[Any]) -> Any:
        return as_array(self.to_indices(tokens), ND, "int32")

    def _adopt(self, vocabulary: Vocabulary | None, sources: list[_TokenEmbedding]) -> None:
        """Keep only a vocabulary's tokens, each with the sources' vectors side by side."""
        if vocabulary is None:
            return
        if not isinstance(vocabulary, Vocabulary):
            raise AssertionError(f"expected a Vocabulary, not {type(vocabulary).__name__}")
        tokens = vocabulary.idx_to_token[1:]
        self.idx_to_vec = ops.concatenate(
            [each.get_vecs_by_tokens([each.unknown_token, *tokens]) for each in sources], 1
        )
        self.vec_len = self.idx_to_vec.shape[1]
        self.idx_to_token, self.token_to_idx = list(vocabulary.idx_to_token), dict(vocabulary.token_to_idx)
        self.unknown_token, self.reserved_tokens = vocabulary.unknown_token, vocabulary.reserved_tokens

    def get_vecs_by_tokens(self, tokens: Any, lower_case_backup: bool = False) -> Any:
        """A token's vector, or a matrix for a list. With `lower_case_backup`, an unknown one is tried in lower case."""
        listed = tokens if isinstance(tokens, list) else [tokens]
        if lower_case_backup:
            listed = [token if token in self.token_to_idx else token.lower() for token in listed]
        vectors = ops.take(self.idx_to_vec, self._positions(listed), 0, "clip")
        return vectors if isinstance(tokens, list) else vectors[0]

    def update_token_vectors(self, tokens: Any, new_vectors: Any) -> None:
        """Replace the vectors of known tokens."""
        listed = tokens if isinstance(tokens, list) else [tokens]
        shapes = [(len(listed), self.vec_len), *[(self.vec_len,)] * (len(listed) == 1)]
        if getattr(new_vectors, "shape", None) not in shapes:
            raise AssertionError(f"the new vectors must be an array of shape {shapes[0]}")
        for token in listed:
            if token not in self.token_to_idx:
                raise ValueError(f"{token!r} is not known; to change the unknown vector, give {self.unknown_token!r}")
        rows = as_array(new_vectors, self.idx_to_vec._dialect, "float32", self.idx_to_vec)._reshape(shapes[0])
        self.idx_to_vec[...] = ops.put(self.idx_to_vec, self._positions(listed), rows, 0, False)


_catalog = Catalog(_TokenEmbedding, "token embedding", KeyError)
register = _catalog.register


def create(embedding_name: str, **kwargs: Any) -> Any:
    """The embedding that is registered under a name, such as `glove` or `fasttext`."""
    return _catalog.create(embedding_name, **kwargs)


def get_pretrained_file_names(embedding_name: str | None = None) -> Any:
    """The files of one embedding, or of each by its name."""
    kinds: dict[str, Any] = _catalog.classes
    names = {name: list(kind.pretrained_file_name_sha1) for name, kind in kinds.items()}
    if embedding_name is not None and embedding_name not in names:
        raise KeyError(f"there is no token embedding {embedding_name!r}; choose from {', '.join(names)}")
    return names if embedding_name is None else names[embedding_name]


class _Published(_TokenEmbedding):
    _default_file: str

    def __init__(
        self,
        pretrained_file_name: str | None = None,
        embedding_root: Any = None,
        init_unknown_vec: Any = ndarray.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        """Files are kept under `embedding_root`, by default `~/.mxnet/embeddings`."""
        name = pretrained_file_name or self._default_file
        self._check_pretrained_file_names(name)
        super().__init__(**kwargs)
        self._load_embedding(self._get_pretrained_file(embedding_root, name), " ", init_unknown_vec)
        self._adopt(vocabulary, [self])


@register
class GloVe(_Published):
    """Stanford's GloVe vectors."""

    _default_file = "glove.840B.300d.txt"
    pretrained_file_name_sha1 = {
        "glove.42B.300d.txt": "876767977d6bd4d947c0f84d44510677bc94612a",
        "glove.6B.50d.txt": "21bf566a9d27f84d253e0cd4d4be9dcc07976a6d",
        "glove.6B.100d.txt": "16b1dbfaf35476790bd9df40c83e2dfbd05312f1",
        "glove.6B.200d.txt": "17d0355ddaa253e298ede39877d1be70f99d9148",
        "glove.6B.300d.txt": "646443dd885090927f8215ecf7a677e9f703858d",
        "glove.840B.300d.txt": "294b9f37fa64cce31f9ebb409c266fc379527708",
        "glove.twitter.27B.25d.txt": "767d80889d8c8a22ae7cd25e09d0650a6ff0a502",
        "glove.twitter.27B.50d.txt": "9585f4be97e286339bf0112d0d3aa7c15a3e864d",
        "glove.twitter.27B.100d.txt": "1bbeab8323c72332bd46ada0fc3c99f2faaa8ca8",
        "glove.twitter.27B.200d.txt": "7921c77a53aa5977b1d9ce3a7c4430cbd9d1207a",
    }

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        """The sizes of one corpus share an archive."""
        corpus = pretrained_file_name.rsplit(".", 2)[0]
        return f"{corpus}.zip" if corpus.endswith(("6B", "27B")) else pretrained_file_name.replace(".txt", ".zip")


@register
class FastText(_Published):
    """Facebook's fastText vectors. Most have no digest here, and only their archives' checksums guard them."""

    _default_file = "wiki.simple.vec"
    pretrained_file_name_sha1 = dict.fromkeys(f"wiki.{language}.vec" for language in LANGUAGES) | {
        "crawl-300d-2M.vec": "9b556504d099a6c01f3dd76b88775d02cb2f1946",
        "wiki-news-300d-1M.vec": "11cac9efe6f599e659be182f5766d6fbd5b1cab9",
        "wiki-news-300d-1M-subword.vec": "717a3058e0ba5ef3cde52c3df0d4f0f60b0a113a",
        "wiki.en.vec": "c1e418f144ceb332b4328d27addf508731fa87df",
        "wiki.simple.vec": "55267c50fbdf4e4ae0fbbda5c73830a379d68795",
    }

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        return pretrained_file_name.removesuffix(".vec") + ".zip"


class CustomEmbedding(_TokenEmbedding):
    """The vectors in a text file, whose lines each hold a token and its numbers."""

    def __init__(
        self,
        pretrained_file_path: Any,
        elem_delim: str = " ",
        encoding: str = "utf8",
        init_unknown_vec: Any = ndarray.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._load_embedding(pretrained_file_path, elem_delim, init_unknown_vec, encoding)
        self._adopt(vocabulary, [self])


class CompositeEmbedding(_TokenEmbedding):
    """For each token of a vocabulary, the vectors of one or more embeddings, joined."""

    def __init__(self, vocabulary: Vocabulary, token_embeddings: Any) -> None:
        super().__init__()
        self._adopt(vocabulary, token_embeddings if isinstance(token_embeddings, list) else [token_embeddings])
