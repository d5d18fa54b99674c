"""hf:NAME, an encoder-decoder from transformers, which writes with the settings that its makers gave it."""

from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn
from transformers import DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from summarizers.corpora.corpus import Article
from summarizers.evaluation.systems.base import Output, System
from summarizers.hub import load_pretrained
from summarizers.text.document import Document

_BATCH = 10  # articles
_LONGEST_SUMMARY = 200  # tokens, for a model that states no length; transformers would stop at 20
_CHARS_PER_TOKEN = 20  # more than any text has on average, so that a book need not be tokenized whole


class _BeamCache(EncoderDecoderCache):
    """A cache that reorders only self-attention: an article's beams all have the same cross-attention entries."""

    def reorder_cache(self, beam_idx: torch.LongTensor) -> None:
        self.self_attention_cache.reorder_cache(beam_idx)


class _SharedAmongBeams(nn.Module):
    """BART's cross-attention with an article's beams as the queries, so that the article is stored only once."""

    def __init__(self, attention: nn.Module, beams: int) -> None:
        super().__init__()
        self.attention, self.beams = attention, beams

    def forward(self, states: Tensor, key_value_states: Tensor, attention_mask: Tensor | None, **options: Any) -> Any:
        queries = states.view(len(states) // self.beams, self.beams, -1)  # from (article x beam, 1, hidden)
        mask = None if attention_mask is None else attention_mask[:: self.beams]
        found, weights = self.attention(queries, key_value_states[:: self.beams], attention_mask=mask, **options)
        return found.view_as(states), weights


class Abstractive(System):
    def __init__(self, model: str, device: str) -> None:
        self.name = f"hf:{model}"
        self._pretrained = load_pretrained(model, "AutoModelForSeq2SeqLM", device)
        network = self._pretrained.model
        tasks = getattr(network.config, "task_specific_params", None) or {}
        self._options: dict[str, Any] = tasks.get("summarization", {}) | {"do_sample": False}
        self._prefix: str = self._options.pop("prefix", "")
        stated = self._options.get("max_length"), network.generation_config.max_new_tokens
        if not any(stated) and (network.generation_config.max_length or 0) <= 20:
            self._options["max_new_tokens"] = _LONGEST_SUMMARY
        if network.config.model_type == "bart":
            beams = self._options.get("num_beams") or network.generation_config.num_beams or 1
            for layer in network.get_decoder().layers:
                if not isinstance(layer.encoder_attn, _SharedAmongBeams):
                    layer.encoder_attn = _SharedAmongBeams(layer.encoder_attn, beams)

    def summarize(self, articles: Sequence[Article], documents: Sequence[Document]) -> list[Output]:
        """Summarize in batches of articles of similar length, which need little padding."""
        order = sorted(range(len(articles)), key=lambda index: len(articles[index].text))
        outputs: dict[int, Output] = {}
        for start in range(0, len(order), _BATCH):
            some = order[start : start + _BATCH]
            outputs.update(zip(some, self._write([articles[index].text for index in some]), strict=True))
        return [outputs[index] for index in range(len(articles))]

    def _write(self, articles: list[str]) -> list[Output]:
        pretrained = self._pretrained
        texts = [" ".join(article.split()) for article in articles]  # such models were trained without line breaks
        batch = pretrained.encode([self._prefix + text[: _CHARS_PER_TOKEN * pretrained.window] for text in texts])
        # The encoder reads each article alone, since on a CPU a batch gains nothing there, and pays for its padding.
        rows = zip(batch.input_ids, batch.attention_mask.bool(), strict=True)
        states = [pretrained.model.get_encoder()(ids[real][None]).last_hidden_state[0] for ids, real in rows]
        padded = nn.utils.rnn.pad_sequence(states, batch_first=True, padding_side=pretrained.tokenizer.padding_side)
        written = pretrained.model.generate(
            encoder_outputs=BaseModelOutput(cast(torch.FloatTensor, padded)), attention_mask=batch.attention_mask,
            cache=_BeamCache(DynamicCache(), DynamicCache()), **self._options,
        )  # fmt: skip
        summaries = pretrained.tokenizer.batch_decode(written, skip_special_tokens=True)
        outputs = []
        for text, summary, encoding in zip(texts, summaries, batch.encodings, strict=True):
            end = max(end for _, end in encoding.offsets) - len(self._prefix)
            was_cut = sum(encoding.attention_mask) == pretrained.window and end < len(text)
            outputs.append(Output(summary.strip(), words_read=len(text[:end].split()) if was_cut else None))
        return outputs
