from io import BytesIO

from PIL import Image

from ..helpers import build, write
from .conftest import served

LONG = " + ".join(f"a_{{{n}}}" for n in range(30))
NOTE = rf"""Soit $\overline{{a+b+c}}$ et ${LONG}$.

$${LONG} \tag{{1}}$$

```mermaid
pie
"Tomates" : 45
"Poireaux" : 25
```
"""


def test_formulas_and_a_pie_fit_a_phone(page, tmp_path):
    build(write(tmp_path / "world", {"a.md": NOTE}), "-o", tmp_path / "www")
    page.set_viewport_size({"width": 390, "height": 800})
    with served(tmp_path / "www") as url:
        page.goto(f"{url}files/a/", wait_until="networkidle")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".ag-diagram > div").evaluate("box => box.scrollWidth == box.clientWidth")
    # The bar is a glyph with no width of its own, so only pixels tell what it covers.
    picture = Image.open(BytesIO(page.locator("mover").screenshot())).convert("L")
    rows = [[picture.getpixel((x, y)) < 200 for x in range(picture.width)] for y in range(picture.height)]
    assert max(map(sum, rows)) > 0.9 * picture.width
