import pytest

from whosaid import text
from whosaid.model.problems import InputError
from whosaid.text import replacements

PAIRS = (("k8s", "Kubernetes"), ("who said", "whosaid"))


@pytest.fixture
def read(tmp_path):
    def read(content, name="terms.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return replacements.read(str(tmp_path / name))

    return read


@pytest.mark.parametrize(
    "separator", ["\t", "\t\t", ",", ", ", ";", "=", " = ", "\t=\t", " => ", "->", " → ", ": "]
)
@pytest.mark.parametrize(
    "top", ["", "From{0}To\n", "# Ours\n\n", "Our terms\nvariant{0}canonical\n"]
)
def test_two_columns_are_read_however_they_are_parted(read, separator, top):
    assert (
        read((top + "k8s{0}Kubernetes\n\n who  said{0}whosaid # us\n").format(separator)) == PAIRS
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'sep=;\r\n"k8s";"Kubernetes";\r\n;;\r\n"who said";"whosaid";'),
        ("a.csv", "id,Correct,Heard,Note\n1,Kubernetes,k8s,x\n2,whosaid,who said,\n"),
        ("a.csv", "k8s,,Kubernetes\nwho said,,whosaid\n"),
        ("a.json", '{"k8s": "Kubernetes",\n "who said": "whosaid"}'),
        ("a.json", '[["k8s", "Kubernetes"], ["who said", "whosaid"]]'),
        ("a.json", '[{"from": "k8s", "to": "Kubernetes"}, {"to": "whosaid", "from": "who said"}]'),
        ("a.json", '{"Kubernetes": ["k8s"], "whosaid": ["who said"]}'),
        ("a.toml", '[replacements]\nk8s = \'Kubernetes\'\n"who said" = "whosaid"'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_spreadsheets_and_mappings_are_read(read, name, content, encoding):
    assert read(content, name, encoding) == PAIRS


def test_a_sign_in_a_phrase_does_not_win_over_the_usual_separator(read):
    assert read("a,b\nc,d\nE=mc2,energy")[-1] == ("E=mc2", "energy")


def test_separators_and_hashes_can_be_part_of_a_phrase(read):
    found = read('"Acme, Inc.",Acme\nAcme, Ltd => Acme\nC#\tC sharp\n#1 = top\nyou know =>\n')
    assert dict(found) == {
        "Acme, Inc.": "Acme",
        "Acme, Ltd": "Acme",
        "C#": "C sharp",
        "#1": "top",
        "you know": "",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "a => b\nc => d\nA => e", r"a.txt:3: .* on line 1"),
        ("a.txt", "a => b\nb => c\nc => a", r"a.txt:3: .* back to it"),
        ("a.txt", "a => b\nno separator", r"a.txt:2: has one column"),
        ("a.csv", "a,b,c", r"a.csv:1: has 3 columns"),
        ("a.csv", "a,b\n,c", r"a.csv:2: has nothing to replace"),
        ("a.json", '{"a": "b",\n"a": "c"}', r"a.json:2: .* on line 1"),
        ("a.json", '{"a": "b",\n"c": null}', r"a.json:2: .* is not text"),
        ("a.json", '{"a": "b",\n"c"', r"a.json:2: is not valid JSON"),
        ("a.json", "5", r"a.json: is not a mapping"),
        ("a.json", '["a", "b"]', r"a.json: is not a mapping"),
        ("a.json", "[" * 100_000, r"a.json: is nested too deeply"),
        ("a.toml", "a = b", r"a.toml: is not valid TOML.*line 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_line(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    ("pairs", "written", "expected"),
    [
        ({"K8s": "Kubernetes"}, "K8s or K8S!", "kubernetes or kubernetes"),
        ({"cat": "dog"}, "cat category", "dog category"),
        ({"new": "old", "new york": "NYC"}, "new york new", "nyc old"),
        ({"aa": "bb", "bb": "cc"}, "aa bb cc", "cc cc cc"),
        ({"acme": "Acme Corp"}, "acme or Acme Corp", "acme corp or acme corp"),
        ({"kc": "kube pod", "kube": "kubernetes"}, "kc kube pod", "kubernetes pod kubernetes pod"),
        ({"you know": ""}, "so, you know, yes", "so yes"),
        ({"Colour": "color", "um": "uh"}, "um colour", "color"),
    ],
)
def test_entries_are_normalized_and_match_whole_phrases(pairs, written, expected):
    assert text.load("english", tuple(pairs.items()))(written) == expected


def test_replacements_follow_any_normalizer():
    assert text.load("none", PAIRS)("K8s k8s") == "K8s Kubernetes"
    assert text.load(str.upper, PAIRS)("K8s") == "KUBERNETES"


def test_entries_that_conflict_once_normalized_are_an_error():
    with pytest.raises(InputError, match="once normalized"):
        text.load("english", (("colour", "hue"), ("color", "tint")))
