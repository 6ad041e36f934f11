"""The lab's pages."""

import pytest

from tests.support.browser import PHONE, page_url
from tests.support.levels import MODELS

CHROMEBOOK = {"viewport": {"width": 1366, "height": 768}}


@pytest.fixture
def start(serve, tmp_path, sandbox):
    (tmp_path / "class").mkdir()
    return lambda *more: serve("--class", tmp_path / "class", "--host-key", "key", *more)


def signed_in(tab, server, name, code="", level=""):
    tab.page.goto(page_url(server, f"/lab{level}"))
    tab.field("Name").fill(name)
    tab.field("Sign-in code").fill(code)
    tab.button("Start").dblclick()
    tab.wait_for("Hand in")
    return tab


@pytest.mark.slow
def test_a_class_at_work_and_its_teacher(start, tab, tmp_path):
    server = start()
    ada = signed_in(tab(CHROMEBOOK), server, "Ada <b>King</b>")
    code = ada.wait_for(r"Your sign-in code is (\w{8})")[1]
    ada.wait_for("Three steps east .* It reaches the star")
    ada.click("Run")
    ada.wait_for("0 of 10 points.* ended at 2,1, which is not the star. Count the tiles")
    ada.check_access()
    ada.field("Code").fill(MODELS["east"])
    ada.button("Hand in").dblclick()
    ada.wait_for("east 10/10 .* Handed in: 10 of 10 points.")

    ada.page.get_by_role("link", name="wall").click()
    ada.wait_for("A hand on the wall")
    ada.field("Code").fill("")
    ada.page.keyboard.type("def step(view):\nx = 1\nreturn nope")
    ada.page.reload()
    ada.wait_for("return nope", "#shown")
    for _ in range(3):
        ada.field("Code").press("Control+Enter")
        ada.wait_for("This earns 0 .* NameError.* Check its spelling")
    assert ada.page.inner_text(".fault") == "    return nope"

    # The next student at that computer finds nothing of hers.
    ada.click("Sign out")
    ada.wait_for("Who are you")
    assert "nope" not in ada.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    signed_in(ada, server, "Bo", level="#wall").wait_for("LEFT", "#shown")

    teacher = tab(CHROMEBOOK)
    teacher.page.goto(page_url(server, "/lab/teacher"))
    teacher.field("Host key").fill("key")
    teacher.click("Open the class")
    teacher.wait_for("Ada <b>King</b> is stuck on wall. .*NameError.* Not begun: ?Bo")
    teacher.click("Ada <b>King</b>, wall: … stuck")
    teacher.wait_for("return nope .* This earns 0")
    teacher.check_access()
    teacher.button("Bo").first.click()
    teacher.page.get_by_role("dialog").get_by_label("Name").fill("Bo Diaz")
    teacher.click("Rename")
    teacher.wait_for("Bo Diaz", "#grid")
    teacher.click("Mark the class")
    with teacher.page.expect_download() as download:
        teacher.click("Download for Excel")
    marks = download.value.path().read_bytes()
    assert marks.startswith(b"\xef\xbb\xbfstudent,") and b'King</b>","",10,0' in marks
    teacher.button("Bo Diaz").first.click()
    teacher.click("Remove")
    teacher.wait_for("changed since it was marked", "#downloads")
    teacher.page.emulate_media(media="print")
    teacher.wait_for(f"^Ada <b>King</b> Go to http://maze.test:\\d+/lab Sign-in code: {code}")


def test_the_editor_follows_tabs_stops_a_run_and_loses_no_draft(start, tab, tmp_path):
    ada = signed_in(tab(CHROMEBOOK), start(), "Ada")
    editor = ada.field("Code")
    editor.fill("def route():\n\tprint('so far')\n\tif 0:")
    ada.page.keyboard.type("\nx = 1\nelse:\nwhile True:\npass")
    looping = editor.input_value()
    assert looping.endswith("\n\t\tx = 1\n\telse:\n\t\twhile True:\n\t\t\tpass")
    while "so far" not in ada.page.text_content("#printed"):  # it may be stopped before it starts
        ada.click("Run")
        with ada.page.expect_response("**/run"):
            pass
        ada.click("Stop")
        ada.wait_for("It was stopped")

    (long_file := tmp_path / "long.py").write_text("x = 1\n" * 1500)
    ada.page.set_input_files("#file", long_file)
    ada.wait_for("^x = 1 x = 1", "#shown")
    assert ada.page.locator("#shown div").count() < 100
    ada.button("Starter").dblclick()
    ada.wait_for("Add more steps", "#shown")
    ada.click("Versions")
    ada.button("Bring back").nth(1).click()
    ada.wait_for("so far", "#shown")
    assert editor.input_value() == looping


@pytest.mark.slow
def test_two_tabs_and_a_restart_lose_no_draft(start, tab):
    server = start()
    first = signed_in(tab(CHROMEBOOK), server, "Ada")
    code = first.wait_for(r"code is (\w{8})")[1]
    second = signed_in(tab(beside=first), server, "", code)
    for each, text in ((first, "# first"), (second, "# second")):
        with each.page.expect_response("**/draft"):
            each.field("Code").fill(text)
    second.click("Versions")
    second.wait_for("An earlier draft.* # first")
    first.page.evaluate("dispatchEvent(new Event('focus'))")
    first.wait_for("# second", "#shown")

    server.process.terminate()
    server.process.wait()
    first.field("Code").fill("# typed while it was down")
    first.click("Hand in")
    first.click("Run")
    first.wait_for("Not handed in. .* Not saved")
    with first.page.expect_response("**/draft"):
        start("--port", server.port)
    second.page.reload()
    second.wait_for("# typed while it was down", "#shown")


def test_a_search_is_drawn_on_by_keyboard_and_its_link_holds_it_all(serve, tab):
    phone = tab(PHONE)
    phone.page.goto(page_url(serve(), "/lab/search"))
    phone.page.locator("#lesson").select_option("A guess saves work")
    phone.wait_for(r"A\* 14 expanded · 14 steps, cost 14")
    phone.page.reload()
    phone.wait_for(r"A\* 14 expanded")
    assert phone.page.input_value("#lesson") == "A guess saves work"
    phone.page.get_by_label("Wall").check()
    maze = phone.page.locator("#panels canvas:visible").first
    maze.press("ArrowRight"), maze.press("Space")
    phone.wait_for(r"A\* \d+ expanded · 16 steps, cost 16")
    phone.check_access()
    phone.page.locator("#lesson").select_option("Mud")
    phone.wait_for("Dijkstra .* expanded")
    phone.page.locator("#lesson").select_option("Your drawing 1")
    phone.wait_for(r"A\* \d+ expanded · 16 steps, cost 16")
    phone.page.reload()
    phone.wait_for(r"Breadth-first .* Queue, front first .*A\* \d+ expanded · 16 steps, cost 16")


@pytest.mark.slow
def test_a_quick_stroke_draws_a_whole_wall(serve, tab):
    ada = tab(CHROMEBOOK)
    ada.page.goto(page_url(serve(), "/lab/search"))
    ada.page.locator("#lesson").select_option("A guess saves work")
    ada.wait_for(r"A\* 14 expanded")
    box = ada.page.locator("#panels canvas:visible").first.bounding_box()
    ada.page.mouse.move(middle := box["x"] + box["width"] / 2, box["y"] + 0.25 * box["height"])
    ada.page.mouse.down()
    ada.page.mouse.move(middle, box["y"] + 0.75 * box["height"])
    ada.wait_for(r"A\* \d+ expanded · 2\d steps")
