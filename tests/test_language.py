import pytest

import summarizers
from sumlens.samples import samples
from summarizers.text.language import NOT_ENGLISH, looks_english


@pytest.mark.parametrize(
    "text",
    [
        "Die Fähre fährt heute nicht, weil der Wind zu stark ist.",
        "Le bateau ne partira pas aujourd'hui à cause du vent.",
        "EL BARCO NO SALE HOY PORQUE HACE MUCHO VIENTO.",
        "De veerboot vaart vandaag niet, want het is te koud of het waait te hard.",
        "Kapal tidak berangkat hari ini karena angin kencang.",
        "Prom dzisiaj nie odpłynie z powodu silnego wiatru.",
        "Паром сегодня не ходит.",
        "渡轮今天停航。乘客可以在 The Harbour 网站退票，也可以改签明天的船。" * 3,
        "วันนี้เรือข้ามฟากงดให้บริการ",
        "لن تبحر العبارة اليوم.",
    ],
    ids=lambda text: ascii(text[:6]),
)
def test_other_languages_get_a_summary_and_a_notice(text):
    summary = summarizers.load("lexrank").summarize(text)
    assert summary.text
    assert NOT_ENGLISH in summary.notices


@pytest.mark.parametrize(
    "text",
    [
        *(sample.article for sample in samples().values()),
        "",
        "Łódź voted.",
        "Rain fell. Roads shut.",
        "Milk\nEggs\nBread\nButter\nPasta",
        "q3 revenue $1.2 bln, up 4 pct vs year ago",
        "HARBOUR CLOSED UNTIL FURTHER NOTICE",
        "The sign said “Vive la République” and 欢迎, which puzzled the crew.",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_english_however_terse(text):
    assert looks_english(text)
