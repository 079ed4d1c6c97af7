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
    covered, bar = (page.locator(f"mover > {part}").bounding_box()["width"] for part in ("mrow", "mo"))
    assert bar > 0.9 * covered
