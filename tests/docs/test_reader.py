"""The reader of the manual notices each way in which a page can be wrong."""

import pytest
from manual import Page
from manual_reader import Reader, agrees


def faults_of(text, scratch):
    return Reader(Page("sample.md", text), scratch).follow()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nfalse | cat\ntrue\n```", "exits 1, not 0"),
        ("```sh\ntrue   # exits 2\n```", "exits 0, not 2"),
        ("```sh\nfalse &\ntrue\n```", "exits 1, not 0"),
        ("```console\n$ echo 14.9 ms\n14.8 ms\n```", "prints something else"),
        ("```console\n$ echo more\n```", "prints something else"),
        ("Try `pqvp describe nothing`.", "exits 2"),
        ("| To |\n|---|\n| `pqvp report missing.db` |", "exits 2"),
        ("See `pqvp multiply`.", "multiply"),
        ("```text\npqvp mul --engine E\n    [--modulus Q]\n```", "no --modulus"),
        ("```toml\npim.bank = 2\n```", "pim.banks"),
        ("```sql\nSELECT * FROM run WHERE seed < 0;\n```", "no such row"),
        ("Run `ctest --test-dir build -R no_such_test`.", "selects no test"),
        ("```sh\ncmake --build build\n```", "exits 1"),
        ("```sh\ncd examples && sbatch --version\n```", "needs an entry"),
    ],
)
def test_a_wrong_page_fails(text, complaint, tmp_path):
    (fault,) = faults_of(text, tmp_path)
    assert complaint in fault


def test_a_page_is_one_session(tmp_path):
    text = """```sh
mkdir work && cd work
greeting=hello
cat >first.txt <<END
$greeting
END
```
```toml
# soc.toml
pim.banks = 4
```
```console
$ cat first.txt \\
    soc.toml
hello
...
pim.banks = 4
$ basename "$PWD"
work
```"""
    assert faults_of(text, tmp_path) == []


def test_a_block_without_a_language_is_refused():
    with pytest.raises(AssertionError, match="line 3: the block names no language"):
        Page("sample.md", "Text\n\n```\npqvp mul\n```")


def test_only_dots_stand_for_other_output():
    printed = "a  1\n\nb  2\nc  3\n"
    for shown in "a 1\nb 2\nc 3", "...\nc 3", "a ...\n...", "...\nb 2\n...":
        assert agrees(shown, printed)
    for shown in "a 1\nb 2", "a ... 3", "...\nc 3\n...\nb 2\n...", "a .\n...":
        assert not agrees(shown, printed)
