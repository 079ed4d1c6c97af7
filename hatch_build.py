"""Gives the package its dependencies, without mmdr on musl, which no environment marker can name."""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        is_musl = any(tag.startswith("musllinux") for tag in platform_tags())
        declared = self.config["dependencies"]
        metadata["dependencies"] = [each for each in declared if not (is_musl and each.startswith("mmdr"))]
