"""The command line's arguments. Each command is a module of sumlens.commands, imported only when it runs."""

import argparse
import importlib
import io
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import NoReturn

from sumlens.parallel import launcher


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")
    return min(int(text), sys.maxsize)


def _ratio(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a share above 0 and at most 1, such as 0.1, not {text!r}")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="sumlens", description="Extractive summaries, and why each model chose what it did.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    app = command("app", "Open the app in a browser.")
    app.add_argument("--port", type=_positive, default=8501, metavar="N", help="default: 8501")
    app.add_argument("--host", default="localhost", metavar="H", help="the address to listen on; default: localhost")
    app.add_argument("--no-links", action="store_true", help="never fetch a link that a visitor pastes")
    app.add_argument("--checkpoints", type=Path, metavar="DIR", help="also offer the checkpoints in this folder")
    app.add_argument(
        "--system", action="append", default=[], metavar="hf:NAME", help="also offer this abstractive model; repeatable"
    )

    models = command("models", "List the models.")

    model_help = "a name that `sumlens models` lists, or a checkpoint folder"
    summarize = command("summarize", "Make one summary of an article, or of several.")
    summarize.add_argument(
        "files", nargs="+", metavar="FILE|URL",
        help=".txt, .md, .html, .pdf, .docx or .eml; an http or https address; or - for text on standard input",
    )  # fmt: skip
    summarize.add_argument("-m", "--model", help=model_help)
    length = summarize.add_mutually_exclusive_group()
    length.add_argument("-n", "--sentences", type=_positive, help="default: the model's own length, else 3")
    summarize.add_argument("--by-section", action="store_true", help="give the headings, each with its own sentences")
    summarize.add_argument("--reference", metavar="FILE", help="a reference summary, for the oracle")

    corpus_help = "a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file, a folder, or hf:NAME on the Hugging Face hub"
    batch = command("batch", "Summarize every article of a corpus, or every article file in a folder.")
    batch_length = batch.add_mutually_exclusive_group()
    batch.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.jsonl", help="where to write them")
    batch.add_argument("-m", "--model", help=model_help)

    evaluate = command("evaluate", "Score any systems, or their saved summaries, on a corpus.")
    evaluate.add_argument(
        "-m", "--model", action="append", default=[],
        help=f"{model_help}; hf:NAME, an abstractive model; or py:MODULE:FUNCTION, from text to text; repeatable",
    )  # fmt: skip
    evaluate.add_argument(
        "--predictions", type=Path, action="append", default=[], metavar="FILE",
        help="as batch writes, or plain text with a summary a line; repeatable",
    )  # fmt: skip
    evaluate.add_argument(
        "--metric", action="append", default=[], metavar="NAME",
        help="rouge (the default), bertscore, or with no reference coverage, support, copying, repetition; repeatable",
    )  # fmt: skip
    evaluate.add_argument("--against", metavar="SYSTEM", help="take differences from this model or file; default: lead")
    evaluate.add_argument("--per-article", type=Path, metavar="OUT.jsonl", help="write each summary with its scores")
    layout = evaluate.add_mutually_exclusive_group()
    layout.add_argument(
        "--format", choices=["text", "json", "csv", "markdown", "latex"], default="text", help="default: text"
    )
    evaluate.add_argument("--limit", type=_positive, metavar="N", help="only the first N articles")
    evaluate.add_argument("--bytes", type=_positive, metavar="N", help="recall on N bytes, not F1; DUC has 75 and 275")
    evaluate.add_argument("--references", choices=["best", "mean"], default="best", help="of several; default: best")

    train = command("train", "Train models and export their checkpoints.")
    train.add_argument("models", nargs="+", metavar="MODEL", help="one or more names, or all")
    train.add_argument(
        "--data", type=Path, action="append", required=True, metavar="CORPUS", help=f"{corpus_help}; repeatable"
    )
    train.add_argument("--preset", choices=["quick", "cpu", "paper"], default="cpu", help="default: cpu")
    train.add_argument("--out", type=Path, default=Path("runs"), metavar="DIR", help="writes DIR/MODEL; default: runs")

    experiment = command("experiment", "Measure the tables that the app shows.")
    experiment.add_argument("names", nargs="+", metavar="NAME", help="one or more experiments, or all")
    experiment.add_argument("--data", type=Path, required=True, metavar="DIR", help="a folder of corpora")
    experiment.add_argument("--preset", choices=["quick", "cpu", "paper"], default="cpu", help="default: cpu")
    experiment.add_argument("--out", type=Path, metavar="DIR", help="writes DIR/NAME.json")

    for each in (batch, evaluate):
        each.add_argument("corpus", type=Path, metavar="CORPUS", help=corpus_help)
        each.add_argument("--workers", type=_positive, metavar="N", help="processes; default: one a core, up to 8")
    for group in (batch_length, evaluate):
        group.add_argument("-n", "--sentences", help="a count, or one for each domain: cnn=2,dailymail=3")
    for each, group in ((summarize, length), (batch, batch_length)):
        group.add_argument("--words", type=_positive, metavar="N", help="at most this many words, in whole sentences")
        group.add_argument("--ratio", type=_ratio, metavar="R", help="at most this share of the words, such as 0.1")
        each.add_argument("--query", metavar="Q", help="pick the sentences that answer this question")
    for each in (batch, evaluate, train, experiment):
        each.add_argument("--device", default="auto", metavar="D", help="auto (a GPU if there is one), cpu or cuda")
    for each in (train, experiment):
        each.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting; repeatable"
        )
    for each in (batch, evaluate, train):
        columns = each.add_argument_group("the corpus's columns, where they lack the usual names")
        columns.add_argument("--article-column", metavar="NAME", help="default: article, text or document")
        columns.add_argument("--summary-column", metavar="NAME", help="default: summary, highlights or abstract")
        columns.add_argument("--id-column", metavar="NAME", help="default: id, else the row's number")
        columns.add_argument("--domain-column", metavar="NAME", help="default: domain")
    for each in (summarize, batch, evaluate):
        each.add_argument("--block-trigrams", action="store_true", help="let no two picks share three words in a row")
        each.add_argument("--keep-boilerplate", action="store_true", help="let headings, bylines and such be picked")
    for printer in (models, summarize, layout):
        printer.add_argument("--json", action="store_true", help="print JSON")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    arguments = _parse(argv)
    from summarizers import InputError  # after parsing, so that --help is quick

    try:
        if launcher.launched():
            from sumlens.parallel.interface import choose_interface

            choose_interface()
        if launcher.launched() and arguments.command in ("batch", "evaluate"):
            from sumlens.parallel import ranks

            return ranks.together(lambda: _run(arguments))
        return _run(arguments)
    except InputError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """Parse the arguments. Under a launcher, only rank 0 prints help or a usage error.

    The other ranks then exit with status 0: if one failed first, the launcher would kill rank 0 before it printed.
    """
    if launcher.rank():
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), suppress(SystemExit):
            return _checked(argv)
        sys.exit(0)
    return _checked(argv)


def _checked(argv: Sequence[str]) -> argparse.Namespace:
    parser = _parser()
    arguments = parser.parse_args(argv, argparse.Namespace(typed=shlex.join(["sumlens", *argv])))
    if launcher.launched() and arguments.command not in ("batch", "evaluate", "train"):
        parser.error(f"{arguments.command} runs in one process; start it without torchrun or accelerate launch")
    return arguments


def _run(arguments: argparse.Namespace) -> int:
    from summarizers import InputError
    from summarizers.extras import needing

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # like the input; on Windows a pipe would use a code page
    try:
        with needing("This command"):
            importlib.import_module(f"sumlens.commands.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:  # as under `| head`; Python would complain again as it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    return 0


def _fail(message: str) -> int:
    launcher.log_once(f"sumlens: {' '.join(message.splitlines())}")
    return 1
