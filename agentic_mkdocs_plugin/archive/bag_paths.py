"""The files of a format-1 snapshot, by their path in its bag. docs/snapshots.md describes them."""

FORMAT = 1

DECLARATION = "bagit.txt"
INFO = "bag-info.txt"
README = "README.txt"
DESCRIPTION = "snapshot.json"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"

PAYLOAD = "data/"
RECORD = f"{PAYLOAD}_snapshot/record.jsonl"
SOURCES = f"{PAYLOAD}_snapshot/sources.tar"
