from zoneinfo import ZoneInfo

import pytest

from agentic_mkdocs_plugin.source.times import read_time, time_in_name

from ..helpers import front


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2026-07-22", "2026-07-22"),
        ("2026-07-22 20:42", "2026-07-22T20:42:00+02:00"),
        ("2026-01-22 20:42:33", "2026-01-22T20:42:33+01:00"),
        ("2026-07-22T20:42:33Z", "2026-07-22T20:42:33+00:00"),
        ("2026-07-22T20:42:33.120-05:30", "2026-07-22T20:42:33-05:30"),
        ("02/07/2026", "2026-07-02"),
        ("22/07/2026 08:05", "2026-07-22T08:05:00+02:00"),
        ("2026-02-30", None),
        ("2026-07-22 20:42+99:00", None),
        ("0001-01-01", None),
        ("demain", None),
    ],
)
def test_time_forms(written, iso):
    moment = read_time(written, ZoneInfo("Europe/Paris"))
    assert (moment.iso, moment.written) == (iso, written)


@pytest.mark.parametrize(
    ("name", "iso"),
    [
        ("20260302T091500Z-tide", "2026-03-02T09:15:00+00:00"),
        ("2026-03-02T09-15-631-tide", "2026-03-02T09:15:00+01:00"),
        ("2026-03-02-9915-tide", "2026-03-02"),
        ("2026-02-30-tide", None),
    ],
)
def test_a_name_gives_as_much_of_its_time_as_exists(name, iso):
    assert time_in_name(name, ZoneInfo("Europe/Paris")).iso == iso


def test_date_wins_over_the_name(load):
    files = {
        "sessions/2026-01-01-10:00:00-a.md": front(date="2026-03-03"),
        "sessions/2026-02-02-11:12:13-b.md": "x",
    }
    assert [s["date"] for s in load(files).api("sessions")] == ["2026-03-03", "2026-02-02T11:12:13+01:00"]


def test_the_entry_zone_changes_the_order_and_not_the_text(load):
    files = {"sessions/a.md": front(date="2026-07-22 11:00"), "records/LOG.md": "- [2026-07-22 10:00] x"}

    def order(**options):
        return [event.moment.written[-5:] for event in load(files, **options).world.timeline]

    assert order() == ["11:00", "10:00"]
    assert order(entry_timezone=ZoneInfo("UTC")) == ["10:00", "11:00"]
