"""Telling an agent that has run into its usage limit from one that failed, and when to go on."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil.parser import parse
from msgspec import Struct

from keystone.text.clean import one_line, strip_ansi
from keystone.text.patterns import regex

TRY_LATER = 75  # EX_TEMPFAIL
LONGEST_GUESS = 900  # seconds to wait, when the host names no time

_LAST_CHARACTERS = 4000
_JUST_PASSED = timedelta(minutes=10)  # the host's clock and ours differ a little
_LIMIT = regex(
    r"you['’]ve hit your [\w .-]{0,40}limit|TerminalQuotaError|exhausted your daily quota"
    r"|quota will reset after",
    re.I,
)
_NEEDS_MONEY = regex(
    r"credit balance is too low|spend (?:limit|cap)|out of credits|INSUFFICIENT_G1_CREDITS", re.I
)
_AMOUNT = regex(r"(\d{1,6}(?:\.\d+)?) ?(ms|d|h|m|s)[a-z]*", re.I)
_DURATION = regex(rf"(?:again in|(?:reset|retry) after):?((?:[ ,]*{_AMOUNT.pattern})+)", re.I)
_CLOCK = regex(
    r"(?:resets|again) (?:at )?(?P<day>[\w ,]{0,24}?)"
    r"(?P<time>\b\d\d?(?::\d\d)? ?[ap]m|\b\d\d?:\d\d)(?: \((?P<zone>[\w/+-]+)\))?",
    re.I,
)
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}


class UsageLimit(Struct, frozen=True):
    said: str
    until: datetime


def read_usage_limit(
    exit_status: int | None, output: str, now: datetime, in_a_row: int
) -> UsageLimit | None:
    """`now` is local time. Hosts print the same words in runs that go on to succeed."""
    text = strip_ansi(output[-_LAST_CHARACTERS:])
    found = _LIMIT.search(text) if exit_status and not _NEEDS_MONEY.search(text) else None
    if not found and exit_status != TRY_LATER:
        return None
    said = text[found.start() :] if found else text.strip().rpartition("\n")[2]
    named = _after_duration(said, now) or _at_clock_time(said, now)
    guess = now + timedelta(seconds=min(2**in_a_row, LONGEST_GUESS))
    first_line = one_line(said.partition("\n")[0]) or f"the agent exited {exit_status}"
    return UsageLimit(first_line, max(named or guess, guess))


def _after_duration(said: str, now: datetime) -> datetime | None:
    if not (found := _DURATION.search(said)):
        return None
    amounts = _AMOUNT.findall(found[1])
    return now + timedelta(seconds=sum(float(n) * _SECONDS[unit.lower()] for n, unit in amounts))


def _at_clock_time(said: str, now: datetime) -> datetime | None:
    """The next moment that fits a time, with or without a weekday or a date before it."""
    if not (found := _CLOCK.search(said)):
        return None
    try:
        today = now.astimezone(ZoneInfo(found["zone"])) if found["zone"] else now
        midnight = today.replace(hour=0, minute=0, second=0, microsecond=0)
        days = (midnight, midnight + timedelta(days=1))
        moments = [parse(found["day"] + found["time"], default=day) for day in days]
    except (ValueError, OverflowError, OSError, ZoneInfoNotFoundError):
        return None
    return next((moment for moment in moments if moment > now - _JUST_PASSED), None)
