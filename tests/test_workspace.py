import pytest

from sumlens.views.workspace import Article, Workspace

FERRY = "The ferry will stop running in May. The council cannot pay for a new engine. A bus will take its place."
FILED = Article(FERRY, "A bus replaces the ferry.", "ferry.pdf", ("Page 2 has no text.",))


@pytest.mark.parametrize("text", [FERRY.replace("May", "June"), f"{FERRY} Fares stay.", FERRY.replace(". ", ".\n")])
def test_a_corrected_text_keeps_its_reference_and_file(text):
    work = Workspace(FILED)
    work.edit("article", text)
    assert (work.article, work.earlier) == (Article(text, FILED.reference, FILED.file, FILED.notices), None)


@pytest.mark.parametrize("text", ["", "The council cannot pay for a new school. A bus will take the children to town."])
def test_another_text_starts_afresh_and_undo_goes_both_ways(text):
    work = Workspace(FILED)
    work.edit("article", text)
    assert work.article == Article(text)
    work.undo()
    assert (work.article, work.earlier) == (FILED, Article(text) if text else None)


def test_a_reference_typed_before_any_article_is_kept():
    work = Workspace()
    work.edit("reference", FILED.reference)
    work.edit("article", FERRY)
    assert work.article == Article(FERRY, FILED.reference)


def test_browsing_the_samples_never_pushes_the_users_text_out():
    work = Workspace(FILED)
    for genre in ("News", "Meeting", "News"):
        work.open(Article.sample(genre))
    work.undo()
    assert (work.article, work.earlier) == (FILED, None)
