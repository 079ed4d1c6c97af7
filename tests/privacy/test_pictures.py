import base64
import io
import random

import av
import pypdf.annotations
import pytest
from PIL import Image, ImageChops, ImageCms, ImageOps, ImageStat, PngImagePlugin

from agentic_mkdocs_plugin.privacy.metadata import without_metadata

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
    frames = [] if form == "AVIF" else [image.rotate(180)]  # Pillow crashes on an animated AVIF with Exif.
    image.save(
        stream, form, exif=exif.tobytes(), icc_profile=PROFILE, append_images=frames, **more, **options
    )
    return stream.getvalue()


@pytest.mark.parametrize(
    ("form", "options"),
    [("JPEG", {}), ("JPEG", {"progressive": True}), ("JPEG", {"restart_marker_rows": 1}), ("MPO", {}),
     ("PNG", {}), ("PNG", {"save_all": True})],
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


@pytest.mark.parametrize("form", ["JPEG", "PNG"])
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


@pytest.mark.parametrize(
    ("form", "options", "loss"),
    [("WEBP", {"lossless": True}, 0), ("WEBP", {}, 12), ("AVIF", {}, 12), ("GIF", {"duration": [70, 90]}, 0),
     ("TIFF", {}, 0)],
)  # fmt: skip
def test_another_format_is_drawn_again_upright(form, options, loss):
    data = picture(form, **options)
    stripped = without_metadata(data + b"zzauteur")
    before, after = Image.open(io.BytesIO(data)), Image.open(io.BytesIO(stripped))
    assert (b"zzauteur" in data, b"zzauteur" in stripped, GPS in after.getexif()) == (True, False, False)
    assert (after.format, after.n_frames) == (form, before.n_frames)
    for frame in range(before.n_frames):
        before.seek(frame), after.seek(frame)
        seen = [ImageOps.exif_transpose(each).convert("RGB") for each in (before, after)]
        assert seen[0].size == seen[1].size and after.info.get("duration") == before.info.get("duration")
        assert max(ImageStat.Stat(ImageChops.difference(*seen)).mean) <= loss


def test_a_picture_inside_an_svg_or_an_address_is_cleaned_too(tmp_path):
    address, clean = (
        base64.b64encode(d).decode() for d in (picture("JPEG"), without_metadata(picture("JPEG")))
    )
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="urn:editor" i:file="zzauteur"><!-- zzauteur -->'
        f'<metadata>zzauteur</metadata><image href="data:image/jpeg;base64,{address}"/></svg>'
    )
    write(tmp_path / "w", {"a.md": f"![](data:image/jpeg;base64,{address}) ![](a.svg)", "a.svg": drawing})
    run("agentic-site", "export", tmp_path / "w", "-o", tmp_path / "out")
    for text in ((tmp_path / "out" / name).read_text() for name in ("a.md", "a.svg")):
        assert clean in text and address not in text and "zzauteur" not in text


def test_a_pdf_keeps_its_pages_and_loses_its_authors():
    writer = pypdf.PdfWriter()
    writer.add_blank_page(90, 90)
    writer.add_metadata({"/Author": "zzauteur"})
    writer.xmp_metadata = b"<x>zzauteur</x>"
    writer.add_attachment("a.txt", b"zzauteur")
    writer.add_annotation(0, pypdf.annotations.Text(rect=(0, 0, 9, 9), text="Vu", title_bar="zzauteur"))
    writer.write(stream := io.BytesIO())
    clean = without_metadata(stream.getvalue())
    assert (stream.getvalue().count(b"zzauteur"), clean.count(b"zzauteur")) == (4, 0)
    assert pypdf.PdfReader(io.BytesIO(clean)).pages[0].annotations[0].get_object()["/Contents"] == "Vu"


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.mov", "aac"), ("a.flac", "flac"), ("a.wav", "pcm_s16le"),
     ("a.opus", "libopus"), ("a.webm", "libopus")],
)  # fmt: skip
def test_a_recording_keeps_its_sound_and_loses_its_tags(tmp_path, name, codec):
    with av.open(tmp_path / name, "w") as container:
        container.metadata["artist"] = "zzauteur"
        stream, frame = container.add_stream(codec, 48000), av.AudioFrame("s16", "stereo", 9600)
        frame.sample_rate = 48000
        frame.planes[0].update(random.Random(0).randbytes(38400))
        container.mux([*stream.encode(frame), *stream.encode()])
    data = (tmp_path / name).read_bytes()
    clean = without_metadata(data, (tmp_path / name).suffix)
    sounds = [[bytes(packet) for packet in av.open(io.BytesIO(each)).demux()] for each in (data, clean)]
    assert (b"zzauteur" in data, b"zzauteur" in clean, sounds[0] == sounds[1]) == (True, False, True)


@pytest.mark.parametrize("name", ["a.zip", "a.canvas", "prod.env", "a.docx", "a.heic"])
def test_a_type_that_cannot_be_cleaned_waits_to_be_named(load, name):
    files = {"d/a.md": f"[l]({name})", f"d/{name}": "x"}
    waiting = load(files, publish=("d/",))
    assert (waiting.build.public_attachments, waiting.problems) == (set(), [("link-to-withheld", 1)])
    for pattern in (f"d/{name}", "*." + name.partition(".")[2]):
        assert load(files, publish=(pattern,)).build.public_attachments == {f"d/{name}"}


def test_an_archive_named_as_a_picture_is_left_out(tmp_path):
    write(tmp_path / "w", {"a.md": "![](a.png)", "a.png": b"PK\3\4\0zzauteur"})
    result = run("agentic-site", "build", tmp_path / "w", "-o", tmp_path / "out")
    assert "a.png" in result.stderr and "`publish` can name it" in result.stderr
    assert not any(b"zzauteur" in data for data in read_site(tmp_path / "out").values())
