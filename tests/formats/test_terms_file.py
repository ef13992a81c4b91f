"""Lists of terms, as people and spreadsheets save them."""

import openpyxl
import pytest

from whosaid.formats import terms
from whosaid.model.problems import WhosaidError
from whosaid.settings import Settings, differing

TABLE = [("aspirin", "drugs"), ("codeine", "drugs"), ("nausea, mild", "signs")]
LIST = [(term, "terms") for term, _ in TABLE]
CLEAN = 'term,category\naspirin,drugs\ncodeine,drugs\n"nausea, mild",signs\n'


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return terms.read(str(folder / name)).entries


@pytest.mark.parametrize("name", ["terms.csv", "terms.txt"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.partition("\n")[2],
        "Term\tCategory\naspirin\tdrugs\ncodeine\tdrugs\nnausea, mild\tsigns".encode("utf-16"),
        "aspirin;drugs\n;\ncodeine;drugs\nnausea, mild;signs\n",
        "sep=;\nOurs;;\n\nType;Note;Word\ndrugs;;aspirin\ndrugs;x;codeine\nsigns;;nausea, mild",
        ',Drug,Category,\n,aspirin,drugs,\n,codeine,drugs,\n,"nausea, mild",signs,\n,Total,3,',
        '{"drugs": ["aspirin", "codeine"], "signs": ["nausea, mild"]}',
    ],
)
def test_a_table(tmp_path, name, content):
    assert read(tmp_path, name, content) == TABLE


@pytest.mark.parametrize("name", ["terms.csv", "terms.txt"])
@pytest.mark.parametrize(
    "content",
    [
        "aspirin\ncodeine\nnausea, mild",
        "# Ours\n\n nausea,  mild \r\ncodeine\r\naspirin\r\naspirin\r\n",
        'Term\naspirin\ncodeine\n"nausea, mild"\n',
        "aspirin\ncodeine\nnausea, mild".encode("utf-16"),
        'keyword,boost\naspirin,2\ncodeine,1.5\n"nausea, mild",1',
    ],
)
def test_a_plain_list(tmp_path, name, content):
    assert read(tmp_path, name, content) == LIST


def test_commas_inside_names_and_numbers_stay(tmp_path):
    found = read(tmp_path, "terms.csv", "2,4-D\n10,000 steps\nword\n")
    assert [term for term, _ in found] == ["10,000 steps", "2,4-D", "word"]


def test_word_is_a_header_only_in_a_table(tmp_path):
    assert [len(read(tmp_path, name, "Word\nExcel")) for name in ("a.csv", "a.txt")] == [1, 2]


@pytest.mark.parametrize("header", [[], [("Our list",), (), ("term", "category")]])
def test_a_workbook(tmp_path, header):
    book = openpyxl.Workbook()
    for cells in [*header, *TABLE]:
        book.active.append(cells)
    book.create_sheet("notes").append(["checked in May"] if header else [])
    book.save(tmp_path / "terms.xlsx")
    assert terms.read(str(tmp_path / "terms.xlsx")).entries == TABLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n\n", "terms.txt: has no terms"),
        ("term,category\n", "terms.txt: has no terms"),
        ("term,category\n,drugs\n", "terms.txt:2: this row has a category and no term"),
        ("term,category\nnausea, mild,signs\n", "terms.txt:2: this row has more cells"),
        ('term,category\n"aspirin,drugs\n', "terms.txt:2: a quote that opens"),
        ("aspirin, codeine, statin", "terms.txt:1: this row has over two cells"),
        ("aspirin, drugs\ncodeine, drugs\n", "terms.txt:1: each line may be one phrase"),
        ("aspirin,2\ncodeine,3\n", "terms.txt:1: the second column does not look like"),
        ("drug,maker,category\na,b,c\n", "terms.txt:1: does not show which column"),
        ("a\n" + "word " * 50, "terms.txt:2: a term or category is over the limit"),
        ("caf\xe9\n".encode("cp1252"), "terms.txt:1: is not UTF-8"),
        pytest.param("a\n" * 300_000, "terms.txt: has over 100,000 terms", id="too many"),
        (b"%PDF-1.4", "terms.txt: is not text"),
        ('{"drugs": [1]}', "terms.txt: terms must be"),
    ],
)
def test_a_bad_file_gets_one_line(cli, tmp_path, content, message):
    with pytest.raises(WhosaidError):
        read(tmp_path, "terms.txt", content)
    outcome = cli("score", "ref", "hyp", "--terms", tmp_path / "terms.txt")
    assert (outcome.status, outcome.err.count("\n"), message in outcome.err) == (1, 1, True)


def test_the_signature_has_the_content_and_parts_only_the_terms_history(tmp_path):
    (tmp_path / "terms.csv").write_text(CLEAN)
    given = tmp_path / "terms.csv", dict(reversed(TABLE)), dict(TABLE[1:]), None
    file, same, other, none = (Settings.of(terms=one).signature for one in given)
    assert file == same
    assert differing([file, other], "term_error_rate") == ["terms"]
    assert differing([file, other, none], "cpwer") == []


def test_a_column_for_each_category_is_not_taken_for_terms_and_their_categories(tmp_path):
    with pytest.raises(WhosaidError, match="a row of its own"):
        read(tmp_path, "terms.csv", "Drugs,Conditions\naspirin,asthma\ncodeine,eczema\n")


def test_merged_category_cells_are_filled_down(tmp_path):
    found = read(tmp_path, "terms.csv", "term,category\na,drugs\nb,\nc,signs\nd,\n")
    assert found == [("a", "drugs"), ("b", "drugs"), ("c", "signs"), ("d", "signs")]


def test_a_misspelt_header_and_a_table_in_memory_keep_their_categories(tmp_path):
    import pyarrow as pa

    assert read(tmp_path, "terms.csv", CLEAN.replace("category", "catgory")) == TABLE
    rows = [{"term": term, "category": category} for term, category in TABLE]
    for given in (rows, pa.Table.from_pylist(rows)):
        assert Settings.of(terms=given).terms.entries == TABLE
