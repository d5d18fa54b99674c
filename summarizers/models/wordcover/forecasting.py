"""From articles to the network's inputs, and from its outputs to forecasts. Torch and ONNX Runtime both use this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover import cues, features
from summarizers.models.wordcover.features import Floats, Reading
from summarizers.models.wordcover.indices import Arrays, lay_out
from summarizers.models.wordcover.main_point import Layout, describe, main_point_chances, own_summary
from summarizers.models.wordcover.selection import Forecast
from summarizers.text.document import Sentence
from summarizers.text.vocabulary import Vocabulary

DESCRIPTION = "description"  # the name of the main-point head's own input


@dataclass(frozen=True)
class Forecaster:
    vocabulary: Vocabulary
    rarity: Floats  # of each row of the vocabulary
    has_main_points: bool
    run: Callable[[Arrays], Sequence[Floats]]  # does what WordCover.outputs does

    def __call__(self, articles: Sequence[Sequence[Sentence]]) -> list[Forecast]:
        tokens = [[sentence.tokens for sentence in article] for article in articles]
        readings = [features.read(article, self.vocabulary, self.rarity) for article in tokens]
        inputs = lay_out(readings)
        if not self.has_main_points:
            return self._forecasts(readings, self.run(inputs))

        phrases, layouts = list(map(cues.phrases, tokens)), list(map(Layout.of, articles))
        rarities = [self.rarity[reading.rows] for reading in readings]
        inputs[DESCRIPTION] = np.concatenate(list(map(describe, phrases, layouts, readings, rarities)))
        *outputs, main_points = self.run(inputs)
        forecasts, own_summaries = self._forecasts(readings, outputs), map(own_summary, articles, layouts)
        return [
            replace(forecast, main_points=main_point_chances(logits[: len(cued)], cued, own), own_summary=own)
            for forecast, logits, cued, own in zip(forecasts, main_points, phrases, own_summaries, strict=True)
        ]

    def _forecasts(self, readings: Sequence[Reading], outputs: Sequence[Floats]) -> list[Forecast]:
        *logits, log_lengths = outputs
        stems, bigrams, sentences = (1 / (1 + np.exp(-each, dtype=np.float64)) for each in logits)
        stems = np.minimum.accumulate(stems, 1)
        found = []
        for reading, length in zip(readings, map(math.exp, log_lengths.tolist()), strict=True):
            own_stems, stems = _split(stems, len(reading.stems))
            own_bigrams, bigrams = _split(bigrams, len(reading.bigram_keys))
            own_sentences, sentences = _split(sentences, reading.sentence[-1] + 1)
            own_bigrams *= reading.real_bigrams
            found.append(Forecast(reading, self.rarity[reading.rows], own_stems, own_bigrams, own_sentences, length))
        return found


def _split(chances: NDArray[np.float64], count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    return chances[:count], chances[count:]
