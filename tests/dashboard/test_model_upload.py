"""Uploading a model in the Workshop, in Chromium."""

from playwright.sync_api import expect

from knobnet_service.tasks import formats
from tests.dashboard.host_page import choose, chosen, click, go, upload_model
from tests.formats.support import FIXTURES, SAMPLES
from tests.support.pictures import teachable_machine

ONNX = SAMPLES / "models" / "torch-cnn-onnx"


def read(*paths):
    return {path.name: path.read_bytes() for path in paths}


def test_each_upload_is_asked_only_what_it_leaves_open(page, main):
    go(page, "Workshop")
    click(page, "Files")
    dialog, as_imported = page.get_by_role("dialog"), page.get_by_role("link", name="Download as imported")
    upload_model(page, read(FIXTURES / "half.pt"))
    expect(chosen(page, "Between the layers")).to_have_text("Choose…")
    page.get_by_label("Between the layers").select_option("tanh")
    choose(page, "Data to score it on", "No data")
    click(page, "Load it")
    expect(page.get_by_text("Loaded half.pt, with no data.")).to_be_visible()
    expect(page.get_by_text("Moved from the original", exact=True)).to_be_visible()
    expect(page.get_by_test_id("solved")).to_be_hidden()
    with page.expect_download() as download:
        as_imported.click()
    back = formats.decode(download.value.path().read_bytes(), download.value.suggested_filename, "tanh")
    assert back.saved_keys == formats.load(FIXTURES / "half.pt", "tanh").saved_keys

    upload_model(page, read(ONNX / "model.onnx"))
    expect(dialog.get_by_role("alert")).to_contain_text("model.onnx.data")
    with page.expect_file_chooser() as chooser:
        click(page, "Add the file")
    chooser.value.set_files(ONNX / "model.onnx.data")
    expect(dialog.get_by_role("status")).to_contain_text("parameters")
    expect(page.get_by_label("Between the layers")).to_have_count(0)
    click(page, "Load it")
    main("layout", lambda layout: layout["size"] == formats.load(ONNX / "model.onnx").size)
    expect(as_imported).to_have_count(0)

    upload_model(page, {"converted_keras.zip": teachable_machine()})
    expect(dialog).to_contain_text("Classes: Cat, Hot dog, Bear.")
    click(page, "Load it")
    main("layout", lambda layout: layout["output_names"] == ["Cat", "Hot dog", "Bear"])


def test_a_model_that_fits_the_rooms_data_is_not_given_it_unasked(page, host, main):
    go(page, "Workshop")
    click(page, "Files")
    xor = {"mine.onnx": host.get("/host/networks/main.onnx").content}
    for data, has_verdict in (("NAND", True), ("No data", False)):
        upload_model(page, xor)
        expect(chosen(page, "Data to score it on")).to_have_text("Choose…")
        click(page, "Load it")
        expect(page.locator("dialog select:invalid")).to_be_focused()
        choose(page, "Data to score it on", data)
        click(page, "Load it")
        expect(page.get_by_role("dialog")).to_have_count(0)
        layout = main("layout", lambda it, wanted=has_verdict: (it["title"], it["has_verdict"]) == ("mine", wanted))
        assert (layout["train"]["targets"] == [[1], [1], [1], [0]]) == has_verdict
