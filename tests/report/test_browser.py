import re
from base64 import b64decode
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from hopscope.proximity.relations import RELATIONS
from tests.report.browsers import needed, not_printed
from tests.report.examples import HOSTILE

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 375, "height": 800}
A4_PIXELS = 718  # between margins of 1 cm


@pytest.fixture(scope="module")
def browser():
    program = needed("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, html, tmp_path):
    """The report as it opens. Any error, dialog or request for more than these files fails the test."""
    file = tmp_path / "report.html"
    file.write_text(html, encoding="utf-8")
    page, trouble, requests = browser.new_page(offline=True, has_touch=True), [], []
    for event in ("console", "pageerror"):
        page.on(event, lambda message: trouble.append(str(message)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert trouble == []
    assert all(url.startswith(("data:", tmp_path.parent.as_uri())) for url in requests)


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")


def choose(page, name):
    page.locator(".decoder select").select_option(label=name)


def shown_shares(page):
    return page.locator(".relations .bar").evaluate_all(
        "bars => bars.map((bar) => parseFloat(bar.style.width) / 100)"
    )


def shares_of(band):
    return pytest.approx([band[f"p_{relation}"] for relation in RELATIONS], abs=1e-4)


def bands_of(study, model, distance):
    return study.decoders.query("model == @model and distance == @distance and distance_to > distance_from")


def band_at(study, model, distance, value):
    return bands_of(study, model, distance).query("distance_from <= @value").iloc[-1]


def test_figures_load_and_names_show_as_text(page):
    unfold(page)
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0 && image.alt)")
    assert "Use <script> (cosine)" in page.locator(".headline").first.inner_text()
    text = page.inner_text("body")
    assert [name for name in HOSTILE if f"{name} " not in text] == []
    assert "</pre><script>alert(1)</script>" in page.inner_text("pre")
    assert "<b>.csv" in page.inner_text("#provenance")
    assert "`" not in text


def test_the_control_reads_a_distance_as_the_decoder_does(page, study):
    choose(page, "<script>, dot")
    bands = bands_of(study, "<script>", "dot")
    for _, band in bands.iloc[[0, len(bands) // 2, -1]].iterrows():
        page.get_by_role("spinbutton").fill(str((band["distance_from"] + band["distance_to"]) / 2))
        assert shown_shares(page) == shares_of(band)
        likeliest = max(band[f"p_{relation}"] for relation in RELATIONS)
        assert re.match(rf"Under <script>, dot.*\({likeliest:.0%}\)", page.inner_text(".reading"))


def test_the_slider_works_from_the_keyboard(page, study):
    choose(page, "$x_1$, cosine")
    bands = bands_of(study, "$x_1$", "cosine")
    for key, band in {"Home": bands.iloc[0], "ArrowRight": bands.iloc[1], "End": bands.iloc[-1]}.items():
        page.get_by_role("slider").press(key)
        assert shown_shares(page) == shares_of(band)
        assert (
            band["distance_from"] < float(page.get_by_role("spinbutton").input_value()) < band["distance_to"]
        )


def test_switching_embeddings_keeps_a_typed_distance_and_does_not_drift(page, study):
    field = page.get_by_role("spinbutton")
    first = field.input_value()
    for name in ("$x_1$, dot", "$x_1$, cosine", "<script>, dot", "<script>, cosine"):
        choose(page, name)
        assert sum(shown_shares(page)) == pytest.approx(1, abs=1e-3)
    choose(page, page.locator(".decoder option").first.inner_text())
    assert field.input_value() == first
    field.fill("0.3")
    for model in ("$x_1$", "<script>"):
        choose(page, f"{model}, cosine")
        assert field.input_value() == "0.3"
        assert shown_shares(page) == shares_of(band_at(study, model, "cosine", 0.3))


def test_after_going_back_the_numbers_are_those_of_the_controls(page, study, tmp_path):
    field = page.get_by_role("spinbutton")
    typed = field.input_value()  # what the page offers when it loads, and so could take for its own
    choose(page, "$x_1$, cosine")
    field.fill(typed)
    (tmp_path / "other.html").write_text("<link rel=icon href=data:,>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    expect(field).to_have_value(typed)
    expect(page.locator(".reading")).to_contain_text("nder $x_1$, cosine")
    assert page.locator(".decoder select").input_value() == "$x_1$, cosine"
    choose(page, "<script>, cosine")
    assert field.input_value() == typed
    assert shown_shares(page) == shares_of(band_at(study, "<script>", "cosine", float(typed)))


def test_a_cell_of_the_opening_table_opens_its_dataset_and_back_keeps_it_open(page, two_datasets):
    page.goto(two_datasets.as_uri())
    assert page.locator("#overview td").last.bounding_box()["y"] < 300
    page.locator("#overview a").last.click()
    expect(page.locator("#dataset-2-reading")).to_be_in_viewport()
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#dataset-2-reading")).to_be_visible()
    expect(page.locator("#dataset-1-reading")).to_be_hidden()


def test_an_empty_or_unseen_distance_gets_no_answer_and_an_arrow_takes_a_small_step(page):
    choose(page, "$x_1$, cosine")
    field = page.get_by_role("spinbutton")
    for value, opening in {"": "Type a distance", "-5": "No pair was seen at that distance"}.items():
        field.fill(value)
        assert page.inner_text(".reading").startswith(opening)
        assert shown_shares(page) == [0] * len(RELATIONS)
        assert page.locator(".chosen").count() == 0
    field.fill("0.3")
    field.press("ArrowUp")
    assert 0.3 < float(field.input_value()) <= 0.4
    for name in page.locator(".decoder option").all_inner_texts():
        choose(page, name)
        field.fill("")
        for end in re.search(r"from (\S+) to (\S+)\.$", page.inner_text(".reading")).groups():
            field.fill(end)
            assert page.inner_text(".reading").startswith(f"Under {name}")


def test_a_print_from_a_phone_has_every_section_and_no_stretched_figure(page, tmp_path):
    page.set_viewport_size(PHONE)
    choose(page, "$x_1$, cosine")
    wanted = page.locator("h2, summary, .caption, .note, .card p").all_text_contents()
    last_cells = page.locator("tbody tr:last-child > :last-child").all_text_contents()
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    assert len(wanted) > 30
    assert not_printed(tmp_path / "report.pdf", [*wanted, *last_cells, "Under $x_1$, cosine"]) == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_PIXELS, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_PIXELS
    shapes = page.locator("img:visible").evaluate_all(
        "all => all.map((one) => one.naturalHeight / one.naturalWidth)"
    )
    assert 0 < max(shapes) < 1.4  # that of the paper
    assert page.locator(".cards").evaluate("cards => getComputedStyle(cards).breakInside") == "avoid"


def test_on_a_phone_figures_are_readable_and_row_names_stay_in_view(page):
    unfold(page)
    page.set_viewport_size(PHONE)
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    images = page.locator("img:visible").evaluate_all(
        "all => all.map((one) => [one.currentSrc, one.clientWidth])"
    )
    assert len(images) > 4
    for source, pixels in images:
        svg = b64decode(source.partition(",")[2]).decode()
        points = float(re.search(r'width="([\d.]+)pt"', svg)[1])
        assert min(map(float, re.findall(r"font-size: ([\d.]+)px", svg))) * pixels / points >= 10
        assert pixels <= PHONE["width"]
    wide = page.locator(".scroll").evaluate_all(
        "all => all.filter((box) => box.scrollWidth > box.clientWidth + 1).length"
    )
    expect(page.get_by_text("Scroll sideways").locator("visible=true")).to_have_count(wide)
    now_near = page.locator("#changes td").last.bounding_box()
    assert now_near["x"] + now_near["width"] <= PHONE["width"]
    page.locator(".scroll").evaluate_all("boxes => boxes.forEach((box) => (box.scrollLeft = 1000))")
    names = page.locator("tbody th").evaluate_all("all => all.map((one) => one.getBoundingClientRect().left)")
    assert page.locator(".scroll").evaluate_all("boxes => boxes.some((box) => box.scrollLeft > 100)")
    assert min(names) >= 0


@pytest.mark.parametrize("width", [320, 1280])
def test_the_page_never_scrolls_sideways(page, width):
    unfold(page)
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def chosen_node(page):
    return page.inner_text(".chosen-node strong")


def dot_of(page, reading, name):
    """The middle of a node's dot in the window, found from the `x` and `y` that were stored."""
    node = reading.tables["nodes"].set_index("name").loc[name].iloc[0]
    page.locator(".plane").scroll_into_view_if_needed()
    box = page.locator(".plane").bounding_box()
    return [box[axis] + box["width"] * (0.03 + 0.94 * node[axis]) for axis in "xy"]


def test_the_map_works_by_mouse_and_lists_the_nearest_under_two_models(page, reading):
    row = reading.tables["nearest"].query("model == '$x_1$' and distance == 'dot'").iloc[5]
    page.mouse.click(*dot_of(page, reading, row["id"]))
    assert chosen_node(page) == row["id"]
    assert page.locator(".left select").input_value().startswith("<script>")
    page.locator(".right select").select_option("$x_1$ (dot)")
    assert page.locator(".right .who").all_inner_texts() == list(row["nearest_names"])
    words = {"direct": "linked", "shared": "shares neighbours", "higher": "higher order"}
    marks = [words.get(relation, "unrelated") for relation in row["relations"]]
    assert page.locator(".right .mark").all_inner_texts() == marks
    assert page.inner_text(".right .distance") == "dot"
    page.locator(".right .who").first.click()
    assert chosen_node(page) == row["nearest_names"][0]

    def dots_in(colour):
        return page.locator(f".dots [fill='{colour}']").count()

    nodes = reading.tables["nodes"].query("model == '$x_1$' and distance == 'dot'")
    assert page.locator(".key li").all_inner_texts() == ["rest", "<i>hubs"]
    assert dots_in("#e69f00") == (nodes["degree"] > 10).sum()
    page.locator(".colouring").select_option("how well $x_1$ (dot) places each node")
    assert dots_in("#b34700") == (nodes["placement"].round(2) < 0.3).sum()
    page.get_by_label("Zoom in").click()
    before, frame = page.locator(".marks circle").bounding_box(), page.locator(".plane").bounding_box()
    step = 30 if float(page.get_attribute(".world", "x")[:-1]) < -50 else -30
    page.mouse.move(frame["x"] + 100, frame["y"] + 200)
    page.mouse.down()
    page.mouse.move(frame["x"] + 100 + step, frame["y"] + 200)
    page.mouse.up()
    assert page.locator(".marks circle").bounding_box()["x"] == pytest.approx(before["x"] + step, abs=1)
    assert chosen_node(page) == row["nearest_names"][0]


def test_the_map_works_by_keyboard_and_by_touch(page, reading):
    places = reading.tables["nodes"].drop_duplicates("name").set_index("name")
    cosette, myriel = (next(name for name in places.index if end in name) for end in ("Cosette", "Myriel"))
    search = page.get_by_role("searchbox")
    search.fill("nobody")
    assert (page.locator(".found button").count(), "77" in page.inner_text(".found")) == (0, True)
    search.fill(" ".join(reversed(cosette.split())))
    assert page.locator(".found button").all_inner_texts() == [cosette]
    search.fill("cosétte")
    search.press("Enter")
    assert chosen_node(page) == cosette
    for _ in range(3):  # past the choice of colours and the one match
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight" if places["x"][cosette] < 0.5 else "ArrowLeft")
    assert (places["x"][chosen_node(page)] - places["x"][cosette]) * (0.5 - places["x"][cosette]) > 0
    for key, width in {"+": "200%", "-": "100%"}.items():
        page.keyboard.press(key)
        assert page.get_attribute(".world", "width") == width
    page.set_viewport_size(PHONE)
    page.touchscreen.tap(*dot_of(page, reading, myriel))
    assert chosen_node(page) == myriel
    page.locator(".found button").tap()
    assert chosen_node(page) == cosette


def test_the_maps_names_stay_apart_and_inside_when_a_print_narrows_it(page):
    boxes = page.evaluate("""() => {
        document.querySelector(".frame").style.width = "250px";  // no script runs before the measuring
        const shown = [...document.querySelectorAll(".plane, .labels text")];
        return shown.map((one) => one.getBoundingClientRect().toJSON())
    }""")
    frame, *names = boxes
    assert len(names) > 5
    assert all(frame["left"] <= one["left"] and one["right"] <= frame["right"] for one in names)
    for one, other in combinations(names, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        assert across <= 0 or abs(one["y"] - other["y"]) > 0.8 * one["height"]
