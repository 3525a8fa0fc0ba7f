"""A browser's commands that download and unpack."""

from __future__ import annotations

import os

import _gradbook_host

from .options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO


def _name_in(url: str) -> str:
    name = url.partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2].rpartition("/")[2]
    return "index.html" if name in ("", ".", "..") else name


def _save(url: str, path: str) -> Iterator[bytes]:
    if path == "-":
        import _gradbook_http

        yield from _gradbook_http.get(url).decoded_chunks()
    else:
        _gradbook_host.download(url, path, lambda done, total: None)


def wget(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    keeps_earlier = "-nc" in words or "--no-clobber" in words
    words = [word for word in words if word not in ("-nc", "--no-clobber", "-nv")]
    options, urls = parse(words, "cqO:P:", {"continue": "c", "quiet": "q", "output-document": "O"})
    os.makedirs(options.get("P", "."), exist_ok=True)
    for url in urls:
        path = first = options.get("O") or os.path.join(options.get("P", ""), _name_in(url))
        if os.path.exists(path) and (keeps_earlier or "c" in options):
            continue
        copies = 0
        while os.path.exists(path) and "O" not in options:
            path = f"{first}.{(copies := copies + 1)}"
        yield from _save(url, path)
        if "q" not in options and path != "-":
            yield os.fsencode(f"Saved {path} ({os.path.getsize(path)} bytes)\n")


def curl(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    """It always acts as with `-fsSL`."""
    names = {"fail": "f", "silent": "s", "location": "L", "output": "o", "remote-name": "O"}
    options, urls = parse(words, "fsSLOo:", names)
    for url in urls:
        yield from _save(url, _name_in(url) if "O" in options else options.get("o", "-"))


def unzip(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    import zipfile

    options, paths = parse(words, "noqd:")
    if len(paths) != 1:
        raise ValueError("give one archive")
    folder = options.get("d", ".")
    try:
        with zipfile.ZipFile(paths[0]) as archive:
            names = archive.namelist()
            # As zipfile does, this drops the parts of a name that would leave the folder.
            places = {name: [part for part in name.split("/") if part != ".."] for name in names}
            new = [name for name in names if "o" in options or not os.path.isfile(os.path.join(folder, *places[name]))]
            archive.extractall(folder, new)
    except zipfile.BadZipFile as error:
        raise ValueError(f"{paths[0]}: {error}") from None
    if len(new) < len(names) and "n" not in options:
        raise ValueError(f"kept {len(names) - len(new)} files that were there already: -o replaces them")
    if "q" not in options:
        yield os.fsencode(f"Unpacked {len(new)} entries of {paths[0]}\n")


def tar(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    import tarfile

    if words and not words[0].startswith("-"):
        words = [f"-{words[0]}", *words[1:]]
    options, rest = parse(words, "xtvzjf:C:")
    if rest or "f" not in options or not options.keys() & {"x", "t"}:
        raise ValueError("a browser supports only tar -xf ARCHIVE [-C FOLDER] and tar -tf ARCHIVE")
    try:
        with tarfile.open(options["f"]) as archive:
            if "x" in options:
                archive.extractall(options.get("C", "."), filter="data")
            if options.keys() & {"t", "v"}:
                yield os.fsencode("".join(f"{name}\n" for name in archive.getnames()))
    except (tarfile.TarError, EOFError) as error:
        raise ValueError(f"{options['f']}: {error}") from None


COMMANDS = {command.__name__: command for command in (wget, curl, unzip, tar)}
