"""A small world of each layout."""

from ..helpers import front

OPENCLAW = {
    "README.md": "# Harbour crew\nTwo helpers.",
    "crew/ada/IDENTITY.md": "# IDENTITY.md - Who Am I?\n- **Name:** Ada\n- **Creature:** Fox\n"
    "- **Vibe:** Dry and exact\n- **Emoji:** 🦊 (red)\n- **Avatar:** _(not set)_",
    "crew/ada/SOUL.md": "# SOUL.md\n## Truths\nKeep the clocks honest.",
    "crew/ada/AGENTS.md": "# Working rules\nAsk first.",
    "crew/ada/memory/2026-01-02.md": "# 2026-01-02\n## 09:30 — Clock\nzzsecret\n### Cause\nRust.\n"
    "## Lunch (1:05 PM)\nSoup.\n## Lessons\nOil it.",
    "crew/ada/memory/2026-01-03-tide.md": "- zzsecret, the tide was late",
    "crew/bob/SOUL.md": "# Bob\nHe rows.",
    **{
        f"crew/ada/{name}.md": "zzsecret"
        for name in ("MEMORY", "USER", "TOOLS", "HEARTBEAT", "memory/a/notes")
    },
}
SQUAD = {
    "README.md": "# Kite\nA small library.",
    ".squad/team.md": "# Team\n| Name | Role | Charter | Status |\n|---|---|---|---|\n"
    "| Ada | Lead | `.squad/agents/ada/charter.md` | ✅ Active |\n| Bob | Logger | — | 📋 Silent |",
    ".squad/agents/ada/charter.md": "# Ada — Lead\n> Small steps.\n## Identity\n- **Name:** Ada",
    ".squad/agents/ada/history.md": "# Ada — History\n## Learnings\n### Knots (2026-03-22)\nTie twice.",
    ".squad/agents/bob/charter.md": "# Bob",
    ".squad/agents/_alumni/cy/charter.md": "# Cy — Tester\n- **Role:** Tester",
    ".squad/templates/agents/challenger.md": "# Challenger",
    ".squad/templates/charter.md": "# {Name} — {Role}",
    ".squad/routing.md": "# Work routing",
    ".squad/decisions.md": "# Decisions\n### 2026-01-02: Use tabs\n**By:** Ada\n\n"
    "# Decision: Ship\n**Date:** 2026-01-05\n**Author:** Bob\n## Why\nReady.",
    ".squad/decisions/inbox/bob-logs.md": "# Keep logs\n**By:** Bob\n**Date:** 2026-02-01\n## Why\nProof.",
    ".squad/log/2026-03-25T18-11-review.md": "# Review\n## Summary\nFine.",
    ".squad/orchestration-log/2026-03-26T09-00-00Z-ada.md": "# Spawned\n| **Mode** | sync |\n|---|---|",
    ".squad/sessions/1.md": "zzsecret",
    ".squad/raw-agent-output.md": "zzsecret",
}
CLAUDE_CODE = {
    "README.md": "# Loom\nA weaving tool.",
    ".claude/agents/review/style.md": front(
        "Be brief.", name="stylist", description="Reads diffs", tools="Read, Grep", model="haiku"
    ),
    ".claude/agents/review/tests.md": "# Test runner\nRun them.",
    ".claude/agents/README.md": "# Our agents",
    ".claude/notes/2026-04-01.md": "## Warp\nToo tight.",
    "notes/2026-04-02-weft.md": "# Weft\nLoose.",
    ".claude/agent-memory/style/MEMORY.md": "zzsecret",
    ".claude/agent-memory/style/2026-04-01.md": "zzsecret",
    ".claude/agents/mine.local.md": "zzsecret",
    ".claude/worktrees/copy/.claude/agents/x.md": "zzsecret",
    "CLAUDE.local.md": "zzsecret",
}
WORLDS = {"openclaw": OPENCLAW, "squad": SQUAD, "claude-code": CLAUDE_CODE}
