import json
import re

import pytest
from playwright.sync_api import expect

from purenn import load

MARKUP = "<img src=x onerror=alert(1)>"


def start(page, settings=""):
    page.goto(f"playground.html?{settings}")
    expect(page.locator("#pg-loading")).to_be_hidden()


def step(page, epochs):
    before = int(page.inner_text("#pg-epoch"))
    for _ in range(epochs):
        page.click("#pg-step")
    expect(page.locator("#pg-epoch")).to_have_text(str(before + epochs))


def download(page, folder):
    with page.expect_download() as started:
        page.click("#pg-download")
    started.value.save_as(folder / "model.json")
    return folder / "model.json"


def test_one_click_solves_xor_and_reset_forgets_it(page):
    page.goto("playground.html")
    page.click("#pg-run")  # Even before Python has loaded.
    expect(page.locator("#pg-scores tr").last).to_contain_text("1.000")
    page.keyboard.press("Enter")
    expect(page.locator("#pg-worksheet")).to_contain_text("dW1[1,1]")
    expect(page.locator("#pg-units canvas")).to_have_count(4)
    page.click("#pg-reset")
    expect(page.locator("#pg-epoch")).to_have_text("0")


def test_the_address_restores_the_settings_and_the_code_reproduces_the_run(
    page, tmp_path
):
    start(page, "data=moons&noise=0.2&hidden=3,2&activation=relu&optimizer=adam&seed=5")
    expect(page.locator("#pg-units canvas")).to_have_count(5)
    step(page, 3)
    page.fill("[name=rate]", "0.01")
    page.locator("[name=rate]").blur()
    step(page, 2)
    assert re.search("data=moons.*rate=0.01", page.url)
    names = {}
    exec(page.text_content("#pg-code"), names)
    for name, weights in load(download(page, tmp_path)).network.weights().items():
        assert names["net"].weights()[name].entries == pytest.approx(
            weights.entries, abs=1e-9
        )


def test_a_dropped_file_trains_a_model_for_the_command_line(page, run, write):
    text = "note;<b>a</b>;b;kind\n" + "".join(
        f"n{i};{i},5;{i % 7};{[MARKUP, 'plain'][i > 14]}\n" for i in range(30)
    )
    path = write(text)
    start(page, "rate=1")
    files = page.evaluate_handle(
        "t => { const d = new DataTransfer();"
        "d.items.add(new File([t], 'my.csv')); return d }",
        text,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#pg-legend")).to_contain_text(MARKUP)
    assert page.locator("#playground img, #playground select b").count() == 0
    step(page, 20)
    answers = json.loads(run("predict", download(page, path.parent), path, "--json")[1])
    assert (answers[0], answers[-1]) == (MARKUP, "plain")

    page.set_input_files("#pg-file", write(text.replace(";3,5;", ";3,5o;")))
    expect(page.locator("#pg-message")).to_contain_text('line 5, column "<b>a</b>"')


def test_points_are_placed_by_mouse_and_by_keyboard_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 800})
    start(page, "data=drawn")
    expect(page.locator("#pg-message")).to_contain_text("both classes")
    page.click("#pg-network", position={"x": 100, "y": 100})
    page.select_option("#pg-class", "1")
    for key in ["ArrowRight", "ArrowDown", "Enter"]:
        page.press("#pg-network", key)
    assert page.url.endswith("_0.1_-0.1_1")
    page.reload()
    expect(page.locator("#pg-code")).to_contain_text("(0.1, -0.1, 1)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_bad_settings_and_stalls_are_explained(page):
    start(page, "activation=identity&batch=500&rate=1&data=nonsense")
    expect(page.locator("#pg-message")).to_contain_text("cannot be used for: data")
    page.click("#pg-run")
    expect(page.locator("#pg-findings")).to_contain_text("no-nonlinearity")
    page.fill("[name=hidden]", "1000000")
    page.locator("[name=hidden]").blur()
    expect(page.locator("#pg-message")).to_contain_text("1 to 16 units")
    expect(page.locator("#pg-run")).to_have_text("Run")


def test_a_blow_up_keeps_the_picture_and_its_message_until_reset(page):
    start(page, "activation=identity&rate=1000")
    page.click("#pg-run")
    expect(page.locator("#pg-message")).to_contain_text("blew up")
    expect(page.locator("#pg-units canvas")).to_have_count(4)
    page.fill("[name=rate]", "0.05")
    page.click("#pg-step")
    expect(page.locator("#pg-message")).to_contain_text("blew up")
    page.click("#pg-reset")
    expect(page.locator("#pg-epoch")).to_have_text("0")
    step(page, 1)
    expect(page.locator("#pg-message")).to_be_empty()


def test_an_example_runs_is_edited_and_can_be_stopped(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto("course/matrices.html", wait_until="networkidle")
    assert not any("pyodide" in url for url in requests)
    assert page.locator(".example").count() == page.locator(".highlight-pycon").count()
    example = page.locator(".example").nth(2)  # It needs the examples above it.
    button, editor = example.locator("button").first, page.locator("textarea")
    button.click()
    expect(example.locator("pre")).to_contain_text("[21, 26]")
    editor.fill("while True: pass")
    button.click()
    expect(button).to_have_text("Stop")
    button.click()
    expect(example).to_contain_text("Stopped.")
    editor.fill("bills.sum()\ndraw(bills)\n1 / 0")
    button.click()
    expect(example.locator("pre")).to_contain_text("81\nLine 3: ZeroDivisionError")
    expect(example.locator("img")).to_be_visible()
    example.get_by_text("Restore").click()
    expect(editor).to_have_count(0)
