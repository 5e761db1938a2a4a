"""One whole review in Firefox. Playwright drives only its own builds of that, so Selenium drives Debian's."""

import pytest
from support.programs import program, until

TEXT = "# Dams\n\nThe Harlow Dam opened in 1971. Bees love the vineyards. Owls hunt in the vineyards. It is gold.\n"


@pytest.fixture
def firefox(monkeypatch):
    from selenium import webdriver

    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    for argument in "-headless", "--width=1280", "--height=900":
        options.add_argument(argument)
    # It resolves no name and uses no proxy, so it reaches only the address that it is given.
    for name, value in {"network.dns.disabled": True, "network.proxy.type": 0}.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.implicitly_wait(30)
        yield driver


def test_a_review_from_the_form_to_the_approval(alone, firefox, tmp_path):
    from selenium.webdriver import ActionChains, Keys

    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(selector, words):
        script = "return document.querySelector(arguments[0])?.innerText"
        until(lambda: words in (firefox.execute_script(script, selector) or ""))

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    (tmp_path / "dams.csv").write_text("dam,opened\nHarlow Dam,1961\n")
    firefox.get(f"{alone.url}/new")
    find(".for-document textarea").send_keys(TEXT)
    find("[data-role=source]").send_keys(str(tmp_path / "dams.csv"))
    find("#new .primary").click()
    shows(".outcome", "Checked 4 of 4")
    address = firefox.current_url
    firefox.back()
    assert find(".for-source input").get_property("value") == "dams.csv"
    firefox.get(address)

    firefox.find_element("xpath", "//span[@data-note][contains(., 'Bees')]").click()
    press("x", "I was there", Keys.ENTER, "oa")
    shows(".document", "Owls hunt")
    shows("#saved", "Saved")
    firefox.refresh()
    shows(".document del.struck", "Owls")
    firefox.find_element("xpath", "//*[@data-note][text()='It is gold.']").click()
    press("w")
    press(Keys.BACKSPACE * len("gold."), "grey.")
    assert find(".editor textarea").get_property("value") == "It is grey."
    press(Keys.ENTER)
    shows(".document", "grey")
    shows("#saved", "Saved")
    firefox.find_element("xpath", "//span[@data-note][contains(., 'Harlow')]").click()
    press("s")
    shows("#viewer .quoted", "1961")
    press(Keys.ESCAPE, "A", Keys.ENTER)
    shows(".outcome", "approved")
    run = alone.record(address.partition("#")[0].rpartition("/")[2])
    assert run["value"].endswith("Bees love the vineyards. It is grey.\n")
    assert [each["action"] for each in run["review"]["decision"]["overrulings"]] == ["dismiss", "rewrite"]
