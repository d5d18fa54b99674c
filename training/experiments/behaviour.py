"""How the models pick: position, repetition and sentence length (Zhong et al. 2019, section 3.4 and Figure 1)."""

from summarizers import registry
from summarizers.errors import InputError
from summarizers.evaluation import tables
from summarizers.evaluation.metrics.repetition import SENTENCES
from summarizers.evaluation.results import Table
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from training.experiments import corpora
from training.experiments.corpora import HeldOut
from training.experiments.lab import Lab, job, news_parts

SAMPLE = 2000  # articles; the paper preset takes all


def position_bias(lab: Lab) -> dict[str, Table]:
    news = lab.run_all_models(lab.news)
    runs = [*(news_parts(news) or [news]), *map(lab.run_all_models, lab.domains)]
    return {"corpora": tables.corpora(runs), "positions": tables.positions(runs)}


def position_genres(lab: Lab) -> dict[str, Table]:
    """Measure positional bias in more genres. Only baselines run, so a new checkpoint doesn't outdate the tables."""
    runs = []
    for corpus in other_corpora(lab):
        settings, length = EvalSettings(SentenceCounts(corpus.sentences)), str(corpus.sentences)
        jobs = {name: job(baseline(), name, settings) for name, baseline in registry.BASELINES.items()}
        runs.append(lab.run(corpus, {length: jobs})[length])
    return {"corpora": tables.corpora(runs), "positions": tables.positions(runs)}


def other_corpora(lab: Lab) -> list[HeldOut]:
    return corpora.genres(lab.data) + corpora.headlines(lab.data)


def repetition(lab: Lab) -> dict[str, Table]:
    return {"repetition": tables.repetitions([_six_sentence_run(lab)])}


def sentence_length(lab: Lab) -> dict[str, Table]:
    return {"lengths": tables.lengths([_six_sentence_run(lab)])}


def _six_sentence_run(lab: Lab) -> tables.Run:
    """Extract six sentences with every model, keeping only the articles that have at least six."""
    lengths = {str(SENTENCES): lab.jobs(SentenceCounts(SENTENCES))}
    (run,) = lab.run(lab.news, lengths, None if lab.preset == "paper" else SAMPLE).values()
    if not any(keep := [record.sentences >= SENTENCES for record in run.records["lead"]]):
        raise InputError(f"No article in {lab.news.folder} has {SENTENCES} sentences, which this experiment extracts.")
    return run.where(keep, run.corpus)
