"""From a parsed tree to HTML: blocks, inlines, links, diagrams and formulas."""
