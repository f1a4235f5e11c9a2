"""Parses by spaCy's transformer pipeline, the source of silver labels. They are slow, so they are kept on disk."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
import torch
from rich.progress import track
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from training.bert import has_bfloat16

SHARD = 1000


def cached_parses(cache: Path) -> dict[str, Doc]:
    vocab = spacy.blank("en").vocab
    shards = (DocBin().from_disk(shard) for shard in sorted(cache.glob("*.spacy")))
    return {doc.text: doc for shard in shards for doc in shard.get_docs(vocab)}


def parse(sentences: Iterable[str], model: str, cache: Path) -> None:
    """Add the sentences that the cache lacks."""
    cache.mkdir(parents=True, exist_ok=True)
    known = cached_parses(cache)
    missing = [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]
    if not missing:
        return
    nlp = spacy.load(model)
    if has_bfloat16():
        _use_bfloat16(nlp)
    for start in track(range(0, len(missing), SHARD), "Parsing"):
        like_lengths = sorted(missing[start : start + SHARD], key=len)
        DocBin(docs=nlp.pipe(like_lengths, batch_size=24)).to_disk(cache / f"{len(known) + start:07}.spacy")


def _use_bfloat16(nlp: Language) -> None:
    """The layers above the transformer still need float32."""

    def widen(_module: Any, _inputs: Any, output: Any) -> None:
        output.all_outputs = [layer.float() for layer in output.all_outputs]

    wrapper = next(node for node in nlp.get_pipe("transformer").model.walk() if node.shims)
    wrapper.shims[0]._model.to(torch.bfloat16).register_forward_hook(widen)
