"""Sets this process's clock back to when a run was recorded, so that what depends on the date can be seen to."""
import datetime
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

REAL_TIME = time.time
REAL: "Any" = datetime.datetime
OFFSET = int(os.environ["SKILL_VERIFY_CLOCK"]) - REAL_TIME()


def now() -> float:
    return REAL_TIME() + OFFSET


class PassesForReal(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, REAL) if cls is Datetime else super().__instancecheck__(instance)


class Datetime(REAL, metaclass=PassesForReal):  # type: ignore[misc]
    """The built-in class asks the system for the time, and cannot be changed."""

    def __new__(cls, *args: object, **named: object) -> "Any":
        return REAL.__new__(REAL if cls is Datetime else cls, *args, **named)

    @classmethod
    def now(cls, tz: object = None) -> "Any":
        return cls.fromtimestamp(now(), tz)

    @classmethod
    def utcnow(cls) -> "Any":
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


def from_seconds(real: "Callable[[float], object]") -> "Callable[..., object]":
    return lambda seconds=None: real(now() if seconds is None else seconds)


def start(replace: "Callable[[object, str, Callable[..., object]], None]") -> None:
    strftime = time.strftime
    replace(time, "time", now)
    replace(time, "strftime", lambda form, moment=None: strftime(form, moment or time.localtime()))
    for name in ("localtime", "gmtime", "ctime"):
        replace(time, name, from_seconds(getattr(time, name)))
    setattr(datetime, "datetime", Datetime)
