"""Has MkDocs hand its files to a lock, so that no page is written before it is encrypted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from ..build.lock import Lock
from ..build.output import files_in, replacing, write_manifest
from ..site.language import Language
from ..source.scan import MANIFEST


def write_locked_site(
    config: MkDocsConfig, build: Callable[..., object], output: Path, passphrase: str, ignored: Sequence[str]
) -> None:
    """`ignored` are the rules that the manifest records as ignored."""

    def take_static_files(env: object, /, *, files: Files, **_: object) -> None:
        for file in list(files):
            # Other plugins, such as a minifier, look for styles and scripts in site_dir.
            is_code = file.is_css() or file.is_javascript()
            is_static = file.inclusion.is_included() and not file.is_documentation_page()
            if file.src_dir == config.docs_dir and is_static and not is_code:
                lock.save(file.dest_uri, file.content_bytes)
                files.remove(file)

    def take(path: str, text: str) -> str:
        if text.strip():
            lock.save(path, text.encode(errors="xmlcharrefreplace"))
        return ""  # MkDocs does not write an empty page.

    # After every plugin's own handler, and with no plugin added, as that would make the build slower.
    events = config.plugins.events
    events["env"].append(take_static_files)
    events["post_page"].append(lambda text, page, **_: take(page.file.dest_uri, text))
    events["post_template"].append(lambda text, template_name, **_: take(template_name, text))
    with replacing(output) as new:
        lock = Lock(passphrase, new)
        build(save=lock.save)
        for path in files_in(Path(config.site_dir)) - {MANIFEST}:
            lock.save(path, Path(config.site_dir, path).read_bytes())
        lock.finish(Language(str(config.theme["language"])))
        write_manifest(new, ignored)
