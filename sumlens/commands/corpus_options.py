"""The options that the commands on a corpus share."""

from argparse import Namespace

from summarizers.corpora.columns import Columns
from summarizers.evaluation.settings import EvalSettings, SentenceCounts


def named_columns(arguments: Namespace) -> Columns:
    return Columns(arguments.article_column, arguments.summary_column, arguments.id_column, arguments.domain_column)


def summary_settings(arguments: Namespace) -> EvalSettings:
    counts = SentenceCounts.parse(arguments.sentences)
    return EvalSettings(counts, not arguments.keep_boilerplate, arguments.block_trigrams)
