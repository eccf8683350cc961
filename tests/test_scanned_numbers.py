"""Reading the ink of single boxes. The digits are MNIST's, and its labels say what they are."""

from itertools import product

import cv2
import numpy as np
import pytest
from handwriting import CROSSINGS, MM, Paper, digits

from quizgen.scanning.digits import settled
from quizgen.scanning.numbers import CROSSED, FAINT, draft_number

BOX = 0, 0, 27, 11


class Scrap(Paper):
    """One box, with no page around it. `only` names the one image to use for a digit."""

    def __init__(self, seed=0, only=None):
        self.ink, self.random = np.zeros((11 * MM, 27 * MM), np.uint8), np.random.default_rng(seed)
        self.digits = digits() | {own: digits()[own][at : at + 1] for own, at in (only or {}).items()}
        self.size, self.nib = 5.5, 0.45

    def draft(self, blur=0.8):
        dark = cv2.resize(self.ink, (216, 88), interpolation=cv2.INTER_AREA) / np.float32(255)
        dark = cv2.GaussianBlur(dark, (0, 0), blur)
        return draft_number(dark, dark > 0.25)


def written(text, seed=0, only=None, crossing=None, blur=0.8):
    scrap = Scrap(seed, only)
    place = scrap.write(BOX, text)
    if crossing:
        scrap.cross_out(place, crossing)
    return scrap.draft(blur)


@pytest.fixture(scope="module")
def page():
    return [written(own, 1) for own in ("3052", "1864", "2.11")]


def test_clear_numbers_are_certain(page):
    assert [own[:3] for own in settled(page)] == [(own, "", True) for own in ("3052", "1864", "2.11")]


def test_the_second_reading_mends_a_digit_or_doubts_it(page):
    drafts = [written("6", only={"6": at}, blur=1.2) for at in (23, 27, 32)]
    assert not any(own.text == "6" or own.doubt for own in drafts)
    first, second, third = (settled([own, *page])[0] for own in drafts)
    assert first[:3] == second[:3] == ("6", "", False) and third.doubt
    five = written("5", only={"5": 7})
    assert five.is_certain and settled([five, *page])[0][:3] == ("5", "", False)


def test_a_narrow_seven_does_not_pass_for_a_one(page):
    sevens = [written("7", only={"7": at}) for at in (21, 70, 192, 345, 395)]
    assert {own.text for own in sevens} == {"1"}
    assert not any(settled([own, *page])[0][:2] == ("1", "") for own in sevens)
    assert all(own.doubt for own in settled(sevens[:1] + sevens[-1:]) if own.text == "1")
    assert sum(written("1", only={"1": at})[:2] == ("1", "") for at in range(20)) > 15
    flagged = written("37", only={"7": 21})
    assert settled([flagged, *page])[0].doubt
    assert settled([flagged] * 4 + page)[0][:2] == ("31", "")  # most 1s on this page have a flag


def test_a_leaning_one_among_decimals_is_no_slash():
    assert written("1.111", 15, blur=1.2)[:2] == ("1.111", "")


def test_a_point_that_has_run_into_a_digit_is_doubted():
    assert all(written("4.5", seed, blur=1.6).doubt for seed in (31, 35, 49))
    assert [written("45", seed, blur=1.6)[:2] for seed in range(3)] == [("45", "")] * 3


def test_handwriting_that_is_still_legible_under_a_crossing_out_is_doubted():
    cases = enumerate(product(CROSSINGS, ("3", "7", "25", "-4.5", "0.625")))
    assert [(how, text) for seed, (how, text) in cases if not written(text, seed, crossing=how).doubt] == []
    for text, seed, how in ("1", 2, "slash"), ("9", 5, "slash"), ("4", 9, "wave"), ("4", 5, "line"):
        assert written(text, seed, crossing=how).doubt == CROSSED
    scrap = Scrap(2)
    scrap.cross_out(scrap.write(BOX, "1"), "slash")
    scrap.ink = scrap.ink[:, ::-1]
    assert scrap.draft().doubt == CROSSED


def test_a_trace_of_a_minus_is_doubted_and_a_speck_of_dust_is_not():
    def doubt(length, strength, level=0.5, before=1.5):
        scrap = Scrap()
        x, y, _, size = scrap.write((8, 0, 15, 11), "3")
        y += level * size
        scrap.stroke((x - before - length, y), (x - before, y), strength=strength, nib=0.3)
        return scrap.draft().doubt

    assert (doubt(2, 0.06), doubt(0.05, 0.24)) == (FAINT, "")
    assert (doubt(0.4, 0.45, level=0.95, before=1), doubt(0.4, 0.45, level=0.95, before=7.5)) == (FAINT, "")


def test_a_faint_minus_that_runs_into_the_first_digit_is_doubted():
    dark = np.zeros((88, 216), np.uint8)
    cv2.putText(dark, "25", (80, 62), cv2.FONT_HERSHEY_SIMPLEX, 1.6, 200, 2)
    dark[44:48, 64 : np.flatnonzero(dark[46])[0]] = 50
    assert draft_number(dark / np.float32(255), dark > 15).doubt == FAINT
