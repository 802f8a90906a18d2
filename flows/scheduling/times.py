"""When a schedule is due. The times are Prefect's own, so what is printed is what will happen."""

import asyncio
import difflib
import os
import zoneinfo
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import tzlocal

from parlour.base import BadInput, quoted
from parlour.tasks.sweeps import Sweep

_FIELDS = 'minute, hour, day of month, month and day of week, as in "0 2 * * *"'
_EVERY_MINUTE = "* * * * *"


def on_the_clock(seconds: float) -> float:
    """Returns the real length of a schedule's wait.

    Tests turn the clock faster with `PARLOUR_SCHEDULE_MINUTE`, the whole seconds in its minute.
    """
    return seconds * int(os.environ.get("PARLOUR_SCHEDULE_MINUTE", "60")) / 60


@dataclass(frozen=True)
class Timetable:
    cron: str
    timezone: str

    @classmethod
    def checked(cls, cron: str, timezone: str | None) -> "Timetable":
        fields = cron.split()
        if len(fields) > 5:
            raise BadInput(
                f"a cron has five fields, and {quoted(cron)} has {len(fields)}. Prefect would read "
                "a sixth as seconds, where Quartz puts the seconds first, so it would run at the "
                f"wrong times. Give {_FIELDS}."
            )
        if len(fields) < 5:
            raise BadInput(
                f"a cron has five fields, and {quoted(cron)} has {len(fields)}. Give {_FIELDS}."
            )
        return cls(" ".join(fields), _zone(timezone))

    @property
    def prefect_cron(self) -> str:
        """The cron for Prefect. That of every minute keeps to the clock, by a field of seconds."""
        is_faster = self.cron == _EVERY_MINUTE and on_the_clock(60) < 60
        return f"{self.cron} */{on_the_clock(60):g}" if is_faster else self.cron

    def after(self, moment: datetime, count: int = 1) -> list[datetime]:
        """The next times. One that the clocks skip comes an hour later; a repeated one, once."""
        from prefect.server.schemas.schedules import CronSchedule

        start = moment.astimezone(UTC) + timedelta(seconds=1)
        try:
            schedule = CronSchedule(cron=self.prefect_cron, timezone=self.timezone)
            times = asyncio.run(schedule.get_dates(n=count, start=start))
        except ValueError:
            raise BadInput(
                f"the cron {quoted(self.cron)} is not valid, or never comes due. Give {_FIELDS}."
            ) from None
        zone = zoneinfo.ZoneInfo(self.timezone)
        return [datetime.fromtimestamp(time.timestamp(), zone) for time in times]

    def fitted(self, sweep: Sweep) -> Sweep:
        """Returns the sweep for a run that begins now: an endless one ends in time for the next."""
        if sweep.is_endless and not sweep.stop_after:
            return replace(sweep, stop_after=self.time_to_play(datetime.now(UTC)))
        return sweep

    def time_to_play(self, now: datetime) -> float:
        """The seconds that an endless run may take, leaving it time to end before the next."""
        gap = self.after(now)[0].timestamp() - now.timestamp()
        return max(5.0, gap - min(600.0, max(on_the_clock(30), gap / 20)))


def _zone(written: str | None) -> str:
    zones = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
    try:
        name = written or tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise BadInput("cannot tell this machine's time zone. Give --timezone.") from None
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in zones:
        return zones[wanted]
    cities = [zones[zone] for zone in sorted(zones) if zone.endswith(f"/{wanted}")]
    near = cities or [zones[zone] for zone in difflib.get_close_matches(wanted, zones, n=1)]
    hint = f"Did you mean {quoted(near[0])}?" if near else 'Give one such as "Europe/Berlin".'
    raise BadInput(f"unknown time zone {quoted(name)}. {hint}")
