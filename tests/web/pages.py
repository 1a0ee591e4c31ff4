"""What a user does on the page, and what they should see there."""

import os
import re
from contextlib import suppress

import oracle
from playwright.sync_api import expect

PATIENCE = int(os.environ.get("MARLIN_TEST_PATIENCE_MS", 120_000))  # long enough for a cold compile
expect.set_options(timeout=PATIENCE)

FIREFOX = os.environ.get("MARLIN_TEST_BROWSER") == "firefox"

# On 5x4, X wins here with column 2 alone, draws with 3 and loses with 1.
TURNING_POINT = "445515523441"

# On 5x4, O loses the draw with move 10, which column 2 alone holds.
LOST_DRAW = "3331121324255152544"

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drop(page, column, **options):
    """Click a column, even one that says that it takes no disc."""
    page.locator("#board").get_by_role("button", name=f"Column {column},").click(force=True, **options)


def choose_rules(page, size):
    """In the menu of boards, which on the static site is a list."""
    page.locator("#size").click()
    if page.locator("#offered").is_visible():
        page.locator("#offered").select_option(size)
    else:
        board, *variant = size.split()
        for menu, value in zip(("#width", "#height"), board.split("x"), strict=True):
            page.locator(menu).select_option(value)
        page.locator("#connect").select_option("3" if "connect-3" in variant else "4")
        page.get_by_label("Cylinder").set_checked("cylinder" in variant)
    button(page, "Start").click()


def marked(page, selector):
    """The names of the cells that have a mark."""
    name = """mark => {
        const cell = mark.closest(".cell"), cells = [...cell.parentNode.querySelectorAll(".cell")];
        return " abcdefg"[cell.closest(".column").dataset.column] + (cells.length - cells.indexOf(cell));
    }"""
    return sorted(page.locator(f"#board {selector}").evaluate_all(f"all => all.map({name})"))


def tap(control):
    """Playwright cannot touch a stock Firefox."""
    (control.click if FIREFOX else control.tap)()


def play_as(page, side):
    page.get_by_role("radio", name=side, exact=True).check()


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def back(page):
    """The browser may show the earlier entry in this document, or load it anew."""
    page.evaluate("""() => {
        const { dataset } = document.documentElement;
        dataset.leaving = "";
        addEventListener("popstate", () => delete dataset.leaving, { once: true });
        setTimeout(() => history.back());
    }""")
    expect(page.locator("html:not([data-leaving]) #turn")).to_be_attached()


def reload(page):
    page.reload()
    expect(page.locator("#turn")).not_to_be_empty()


def until(page, holds):
    """Wait for something that is not on the page. A download's file may be renamed as it is read."""
    for _ in range(600):
        with suppress(FileNotFoundError):
            if holds():
                return
        page.wait_for_timeout(200)
    raise TimeoutError


def expect_board(page, moves, width=5):
    """Both what is drawn and what a screen reader hears."""
    columns = oracle.columns_of(moves, width)
    words = [
        "from the bottom " + " ".join(" XO"[n] for n in discs) if discs else "empty" for discs in columns
    ]
    expect(page.locator(".column .spoken")).to_have_text([re.compile(f", {text}$") for text in words])
    drawn = page.locator(".column").evaluate_all(
        "all => all.map(c => [...c.querySelectorAll('.disc')].map(d => d.matches('.x') ? 1 : 2).reverse())"
    )
    assert drawn == [list(discs) for discs in columns]


def expect_moves(page, main, variations=""):
    """The move list: the main line, and the moves of the variations in the order shown."""
    expect(page.locator("#moves > li > .move b")).to_have_text(list(main))
    expect(page.locator(".variation b")).to_have_text(list(variations))
