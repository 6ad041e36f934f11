"""The lab's two pages."""

import pytest

from tests.support.browser import PHONE, page_url

CHROMEBOOK = {"viewport": {"width": 1366, "height": 768}}


def test_a_student_writes_runs_debugs_and_hands_in_a_bot(serve, tab, tmp_path, sandbox):
    (folder := tmp_path / "class").mkdir()
    server, ada = serve("--class", folder, "--host-key", "key"), tab(CHROMEBOOK)
    ada.page.goto(page_url(server, "/lab"))
    ada.click("Run")
    ada.wait_for("Finished in 78 steps. The best is 46.")
    ada.field("Step number").press("Home")
    ada.click("Step")
    ada.wait_for(r"Step 2 of 78, at (\(\d, \d\)).* I am at \1")
    ada.check_access()
    ada.field("Code").fill("")
    ada.page.keyboard.type("def step(view):\nx = 1\nreturn nope")
    ada.page.reload()
    ada.field("Code").press("Control+Enter")
    ada.wait_for("Line 3: it crashed: NameError.* Check its spelling")
    assert ada.page.inner_text(".fault") == "    return nope"
    ada.click("Starter")
    ada.page.keyboard.press("Control+z")
    assert ada.field("Code").input_value() == "def step(view):\n    x = 1\n    return nope"
    ada.click("Starter")
    ada.page.reload()
    ada.click("Earlier code")
    ada.page.keyboard.press("Control+End")
    ada.page.keyboard.type("\nif x:\ny = 1\nelse:")
    assert ada.field("Code").input_value().endswith("return nope\nif x:\n    y = 1\nelse:")
    ada.click("Starter")
    ada.click("Try ten mazes")
    ada.wait_for("Yours 10 158.8 .* floodfill 10")
    ada.field("Name").fill("Ada")
    ada.click("Hand in")
    ada.wait_for("Handed in as Ada, version 1.")
    assert (folder / "Ada" / "bot.py").read_text() == ada.field("Code").input_value()
    ada.page.get_by_text("For the teacher").click()
    ada.field("Host key").fill("key")
    ada.click("List the class")
    ada.wait_for("1 Ada .* 1 Release")
    ada.page.goto(page_url(server, "/lab/search"))
    ada.click("Run")
    ada.wait_for("Its route costs 30, and the best costs 30")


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
