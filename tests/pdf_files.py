"""Small PDFs, written by hand."""

from typing import NamedTuple

FONTS = ("Helvetica", "Helvetica-Bold", "Courier", "CMMI10", "CMEX10")


class Text(NamedTuple):
    left: float | None  # None goes on from the text before
    baseline: float
    size: float
    text: str
    font: str = "Helvetica"


def drawn(items):
    commands, baseline = [], 0
    for item in (Text(*item) for item in items):
        if item.left is None:
            commands.append(f"{item.baseline - baseline} Ts")
        else:
            commands.append(f"0 Ts 1 0 0 1 {item.left} {(baseline := item.baseline)} Tm")
        commands.append(f"/{item.font} {item.size} Tf <{item.text.encode('cp1252').hex()}> Tj")
    return f"BT {' '.join(commands)} ET"


def pdf(pages, trailer="", turned=False, under=""):
    """From pages of `Text`, as tuples. `under` is drawn first on each page."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>" for name in FONTS
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        content = "0 1 -1 0 800 0 cm " * turned + f"{under} {drawn(page)}"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Rotate {90 * turned} "
            f"/Resources << /Font << {fonts} >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()
