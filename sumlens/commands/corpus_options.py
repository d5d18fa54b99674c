"""The options that the commands on a corpus share."""

from argparse import Namespace

from summarizers.evaluation.columns import Columns
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.scoring import Protocol


def named_columns(arguments: Namespace) -> Columns:
    return Columns(arguments.article_column, arguments.summary_column, arguments.id_column, arguments.domain_column)


def summary_protocol(arguments: Namespace) -> Protocol:
    counts = SentenceCounts.parse(arguments.sentences)
    return Protocol(counts, not arguments.keep_boilerplate, arguments.block_trigrams)
