"""The manual and the samples, where `make install` puts them."""

from manual.manual_page import Page


def test_every_link_leads_to_an_installed_file(installed):
    folder = installed.prefix / "share/doc/weft"
    pages = [folder / "README.md", folder / "samples/README.md", *folder.glob("doc/*.md")]
    targets = {target for page in pages for target, _ in Page(page).links()}
    assert (folder / "doc/tutorial.md").resolve() in targets
    assert not [target for target in targets if not target.exists()]


def test_an_installed_sample_is_rewritten(installed):
    folder = installed.prefix / "share/doc/weft"
    assert "weft_main_1" in installed.weft("diff", "samples/anr999/anr999.c", cwd=folder).stdout
