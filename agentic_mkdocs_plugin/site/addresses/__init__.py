"""Where each thing of a world is shown: URLs, anchors and fragments."""
