"""Text that should not be public, in a file that is."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..findings import Finding
from ..settings import Settings
from ..source.fields import as_text
from ..source.names import short_hash
from ..source.sources import Source
from .attachments import served_text

# Line breaks, also escaped or quoted, and header lines such as `Proc-Type: 4,ENCRYPTED`.
_BEFORE_KEY = r"""(?:\\[nr]|<br ?/?>|[\s>"'`,#*\\+]|// |[A-Z][\w-]{2,20}: [^\n\\]{0,99}){0,200}+"""
# An AWS secret has no prefix, so it is known by the name before it.
_AWS_VALUE = r"""[\s"'`*:=|]{1,20}+(?=[a-z0-9/+]*+[A-Z])[A-Za-z0-9/+]{40}(?![\w/+=])"""
# Each starts with a literal, so that a search skips ahead quickly.
_CREDENTIALS = {
    name: re.compile(pattern)
    for name, pattern in {
        "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        + rf"(?={_BEFORE_KEY}[A-Za-z0-9+/]{{20}})\s{{0,9}}\S{{0,64}}",
        "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36}|ithub_pat_\w{60})",
        "a GitLab token": r"glpat-[\w-]{20}",
        "an AWS key": r"A[KS]IA[A-Z0-9]{16}\b",
        "a Google key": r"AIza[\w-]{35}",
        "a Slack token": r"xox[abeprs]-\d{6,20}-[A-Za-z0-9-]{10}",
        "a Slack webhook": r"hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20}",
        "a Discord webhook": r"/api/webhooks/\d{17,20}/[\w-]{60}",
        "a Stripe key": r"k_live_(?<=[sr]k_live_)[A-Za-z0-9]{20}",
        "an npm token": r"npm_[A-Za-z0-9]{36}",
        "a PyPI token": r"pypi-AgE[\w-]{50}",
        "a Hugging Face token": r"hf_[A-Za-z0-9]{34}",
        "an xAI key": r"xai-[A-Za-z0-9]{60}",
        "a model provider's key": r"sk-(?<![\w-]sk-)"
        r"(?:(?:ant|proj|or|svcacct|admin)-[\w-]{32}|[A-Za-z0-9]{32})",
        "a Groq key": r"gsk_[A-Za-z0-9]{48}",
        "a Perplexity key": r"pplx-[A-Za-z0-9]{48}",
        "a Replicate token": r"r8_(?<!\wr8_)[\w-]{37}",
        "a Google client secret": r"GOCSPX-[\w-]{28}",
        "a Google access token": r"ya29\.[\w-]{50}",
        "a SendGrid key": r"SG\.[\w-]{20,24}\.[\w-]{39}",
        "a DigitalOcean token": r"_v1_(?<=do[opr]_v1_)[a-f0-9]{64}",
        "a Tailscale key": r"tskey-(?:[a-z]{3,10}-)?[A-Za-z0-9]{6,20}-[A-Za-z0-9]{16}",
        "an age key": r"AGE-SECRET-KEY-(?:PQ-)?1[0-9A-Z]{58}",
        "an AWS secret key": r"ecret[_ -]?(?:[Aa]ccess[_ -]?)?[Kk]ey" + _AWS_VALUE,
        "an AWS secret": r"SECRET_(?:ACCESS_)?KEY" + _AWS_VALUE,
        "an Azure storage key": r"AccountKey=[A-Za-z0-9+/]{86}==",
        "a Slack app token": r"xapp-\d-[A-Z0-9]{8,20}-\d{6,20}-[a-z0-9]{20}",
        "a Stripe webhook secret": r"whsec_[A-Za-z0-9+/]{32}",
        "a Notion token": r"ntn_\d{11}[A-Za-z0-9]{35}",
        "a Linear key": r"lin_api_[A-Za-z0-9]{40}",
        "a Docker token": r"dckr_pat_[\w-]{27}",
        "a Shopify token": r"shp(?:at|ca|pa|ss)_[a-f0-9]{32}",
        "a Telegram token": r":AA(?<=\d{8}:AA)[\w-]{33}",
        "a signed token": r"eyJ(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20}",
        "a password in a URL": r"://[^\s/:@]{0,99}+:(?P<password>[^\s/@]{1,200}+)@[\w\[]",
    }.items()
}
_PLACEHOLDER = re.compile(
    r"[<{\[*.…█▉].*|x+|[A-Z_]*(?:PASS|PWD|TOKEN|SECRET|MDP)[A-Z_]*|pass(?:w(?:or)?d)?|pwd|mdp|token|mot_?de_?passe"
    # Variables of a shell, of Windows and of a format string.
    r"|\$[{(].*|\$(?:\d|[A-Z_][A-Z_0-9]*|[a-z_]+|env:\w+|[a-z]+(?:[A-Z][a-z]+)+)|%\w+%|%[sv]|%[({].*|%3[Cc].*%3[Ee]"
)
_FILLER = re.compile(r"(?i:x{8})|EXAMPLE")
_HOME = re.compile(r"/home/(?<![\w.]/home/)\w|/Users/(?<![\w.]/Users/)\w|:\\Users\\\w")
_NO_ONES_HOME = re.compile(r"(?:user(?:name)?|you|nom|runner|shared|public)\b", re.IGNORECASE)


def in_source(source: Source, allowed: Collection[str]) -> Iterator[Finding]:
    written = [(f"{field.key}: {as_text(field.value)}", field.line) for field in source.fields]
    if any(in_text(source.path, "\n".join(text for text, _ in written), 1, ())):
        for text, line in written:
            yield from in_text(source.path, text, line, allowed)
    yield from in_text(source.path, source.body or "", source.body_line, allowed)


def in_text(path: str, text: str, first_line: int, allowed: Collection[str]) -> Iterator[Finding]:
    for name, pattern in _CREDENTIALS.items():
        for line, match in (
            _with_lines(pattern.finditer(text), text, first_line) if pattern.search(text) else ()
        ):
            password = match.groupdict().get("password")
            # Too short a hash to confirm a guess at the secret.
            mark = f"{path}#{short_hash(match[0])[:3]}"
            if not (
                _FILLER.search(match[0]) or (password and _PLACEHOLDER.fullmatch(password)) or mark in allowed
            ):
                remedy = f"Remove it and revoke it; for a false alarm, add '{mark}' to `allow_credentials`."
                yield Finding(path, line, "credential", f"this looks like {name}. {remedy}")
    for line, _ in _with_lines(home_paths(text), text, first_line):
        message = "this path names someone's home directory. Write `~`, or `redact` it."
        yield Finding(path, line, "home-path", message)


def home_paths(text: str) -> Iterator[re.Match[str]]:
    return (match for match in _HOME.finditer(text) if not _NO_ONES_HOME.match(text, match.end() - 1))


def _with_lines(
    matches: Iterable[re.Match[str]], text: str, line: int
) -> Iterator[tuple[int, re.Match[str]]]:
    position = 0
    for match in matches:
        line, position = line + text.count("\n", position, match.start()), match.start()
        yield line, match


def in_attachment(path: str, file: Path, settings: Settings) -> Iterator[Finding]:
    try:
        text = served_text(file, settings.redact)
    except OSError:
        return  # The build reports it when it copies the file.
    yield from in_text(path, text or "", 1, settings.allow_credentials)
