"""Conversions between units."""


def feet_to_metres(feet: float) -> float:
    return feet * 0.3048


def fahrenheit_to_celsius(degrees: float) -> float:
    return degrees - 32 * 5 / 9
