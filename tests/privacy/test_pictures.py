import io
import random

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from agentic_mkdocs_plugin.privacy.pictures import without_metadata

from ..helpers import build, read_site, run, write

ORIENTATION, ARTIST, GPS = 0x0112, 0x013B, 0x8825
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def picture(form, **options):
    image, exif = Image.frombytes("RGB", (40, 24), random.Random(0).randbytes(2880)), Image.Exif()
    exif[ORIENTATION], exif[ARTIST], exif[GPS] = 6, "zzauteur", {1: "N", 2: (48.0, 1.0, 2.0)}
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "zzauteur")
    text.add_itxt("Comment", "zzauteur")
    stream, more = io.BytesIO(), {"xmp": b"<x>zzauteur</x>", "comment": b"zzauteur", "pnginfo": text}
    image.save(
        stream, form, exif=exif, icc_profile=PROFILE, append_images=[image.rotate(180)], **more, **options
    )
    return stream.getvalue()


@pytest.mark.parametrize(
    ("form", "options"),
    [("JPEG", {}), ("JPEG", {"progressive": True}), ("JPEG", {"restart_marker_rows": 1}), ("MPO", {}),
     ("PNG", {}), ("PNG", {"save_all": True}), ("WEBP", {}), ("WEBP", {"lossless": True, "save_all": True})],
)  # fmt: skip
def test_a_picture_keeps_only_how_it_looks(form, options):
    data = picture(form, **options)
    stripped = without_metadata(data + b"zzauteur")
    before, after = Image.open(io.BytesIO(data)), Image.open(io.BytesIO(stripped))
    assert (b"zzauteur" in data, b"zzauteur" in stripped) == (True, False)
    assert after.tobytes() == before.tobytes()
    assert (dict(after.getexif()), after.info["icc_profile"]) == ({ORIENTATION: 6}, PROFILE)
    assert form == "MPO" or getattr(after, "n_frames", 1) == getattr(before, "n_frames", 1)
    assert without_metadata(stripped) == stripped


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_cut_picture_loses_its_metadata_too(form):
    data = picture(form)
    assert not any(b"zzauteur" in without_metadata(data[:size]) for size in range(12, len(data), 7))


def test_the_site_and_the_export_hold_the_stripped_copy(tmp_path):
    data = picture("JPEG")
    world = write(tmp_path / "world", {"a.md": "![](misnamed.png)", "misnamed.png": data})
    build(world, "-o", tmp_path / "site")
    run("agentic-site", "export", world, "-o", tmp_path / "export")
    assert without_metadata(data) in read_site(tmp_path / "site").values()
    assert (tmp_path / "export/misnamed.png").read_bytes() == without_metadata(data) != data
