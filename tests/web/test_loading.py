"""What the first screen loads, and what an old browser or a wrong proxy is told."""

import pytest

from tests.support.browser import CLASSIC, page_url, racing


def test_the_first_screen_loads_a_few_files_and_a_second_visit_none_of_them(plain_server, tab):
    url, ada = page_url(plain_server), tab()
    loaded = """performance.getEntriesByType("resource").map((each) =>
        [new URL(each.name).pathname.split("/")[1], each.transferSize > 0])"""
    visits = []
    for _ in range(2):
        ada.page.goto(url)
        ada.wait_for("Main room")
        visits.append([kind for kind, fetched in ada.page.evaluate(loaded) if fetched])
        ada.page.goto("about:blank")
    assert visits[0].count("static") <= 18  # three rounds of a browser's six connections
    assert set(visits[1]) == {"api"}


@pytest.mark.slow
def test_the_maze_is_drawn_without_round_rect(serve, tab):
    ada = tab()
    ada.page.add_init_script(
        "delete CanvasRenderingContext2D.prototype.roundRect; delete Path2D.prototype.roundRect;"
    )
    racing(ada, page_url(serve(*CLASSIC)))
    colours = """() => {
        const board = document.querySelector(".stage canvas");
        const { width, height } = board;
        const { data } = board.getContext("2d").getImageData(0, 0, width, height);
        return new Set(new Uint32Array(data.buffer)).size > 10;
    }"""
    assert ada.page.wait_for_function(colours)


def test_a_browser_that_is_too_old_is_told_so(plain_server, tab):
    ada = tab()
    ada.page.add_init_script("delete window.HTMLDialogElement")
    ada.page.goto(page_url(plain_server))
    assert ada.wait_for("^This browser is too old for Maze Race. It needs Safari 15.4")
