"""The table in Chromium, by taps at a phone's size and by keyboard at a desktop's."""

import pytest
from playwright.sync_api import expect
from served import DESKTOP, PHONE, check_page, signed_in

pytestmark = pytest.mark.slow


def tap(page, *names):
    for name in names:
        (button := page.get_by_role("button", name=name, exact=True)).wait_for()
        page.wait_for_load_state()  # A page that has just been opened has its script only then.
        button.click()
        expect(page.locator("main[aria-busy]")).to_have_count(0)


def expect_question(page, text):
    expect(page.locator("#question")).to_contain_text(text)


def test_a_real_game_is_tapped_in_and_reviewed_on_a_phone(browser, served):
    with signed_in(browser, served, PHONE, path="/table/real") as page:
        page.get_by_role("link", name="Perudo").first.click()
        page.get_by_label("Who plays?").fill("Ann, Me, Bob")
        tap(page, "Begin", "Add a 6", "Erase", *(f"Add a {face}" for face in "22456"))
        tap(page, "Ann", "4", "Bid 4x3", "Undo", "3", "Bid 3x2")
        expect_question(page, "Your answer to 3x2?")
        expect(page.locator(".advice")).to_contain_text("3x2 is 98% likely")
        check_page(page)
        tap(page, "Call", "You lose")
        page.reload()
        expect(page.locator(".felt")).to_contain_text("14 dice in play")
        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.locator(".verdict")).to_contain_text("blunder")
        check_page(page)
        tap(page, "Practise", "Call")
        expect_question(page, "You chose call.")
        check_page(page)

        page.goto("/table/review")
        record = "Players: Me, Zoë\nI have 2 2 4 5 6\nZoë 3x2\nI 2x2\n".encode("utf-16")
        file = {"name": "friday.txt", "mimeType": "text/plain", "buffer": record}
        page.get_by_label("Or a file").set_input_files(file)
        expect(page.locator("textarea")).to_have_value(record.decode("utf-16"))
        tap(page, "Review")
        page.get_by_label("Line 4").fill("I 4x2")
        check_page(page)
        tap(page, "Check again")
        expect_question(page, "4x2")


def test_a_game_is_played_by_keyboard_and_in_two_tabs(browser, served):
    with signed_in(browser, served, DESKTOP, "dark", path="/table") as page:
        check_page(page)
        page.get_by_role("link", name="Shut the Box").click()
        page.get_by_text("More options").click()
        page.get_by_label("Seed").fill("1")
        tap(page, "Deal")
        page.get_by_role("link", name="Hint").click()
        expect(page.locator(".advice")).to_contain_text("Shut 8.")
        check_page(page)
        stale = page.context.new_page()
        stale.goto(page.url)

        page.get_by_role("button", name="Shut 1+3+4").press("Enter")
        expect(page.locator(".tile.shut")).to_have_count(3)
        expect(page.locator("#question")).to_be_focused()
        expect(page.locator("body > .unseen[role=status]")).to_contain_text("You roll")
        tap(stale, "Shut 8")
        expect(stale.get_by_role("main")).to_contain_text("had moved on")
        expect(stale.locator(".tile.shut")).to_have_count(3)
        page.go_back()
        page.go_forward()
        expect(page.locator(".tile.shut")).to_have_count(3)

        for game in ("the_game", "coin_game", "liars_dice"):
            page.goto(f"/table/play/{game}")
            tap(page, "Deal")
            expect(page.locator("button[name=move]:visible").first).to_be_enabled()
            check_page(page)
