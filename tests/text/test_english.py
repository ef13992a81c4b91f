# ruff: noqa: SIM905

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whosaid import text
from whosaid.text.numerals import cardinal

english = text.load("english")

# On each line, ways to write one thing that was said.
ALIKE = """
2020 | twenty twenty | two thousand twenty | two thousand and twenty | 2,020
in 1999, | in nineteen ninety-nine
1905 | nineteen oh five | nineteen hundred and five | nineteen o five
2005 | two thousand and five | twenty oh five | two thousand five
2000 | two thousand | 2,000
2019 and 2020 | twenty nineteen and twenty twenty
the 1990s | the nineteen nineties | the 1990's
the '80s | the eighties | the 80s
the 2000s | the two thousands
the 1800s | the eighteen hundreds
100s of them | hundreds of them
100 | a hundred | one hundred | hundred
a 100% rise | a hundred percent rise | a one hundred per cent rise
the first 100 days | the first hundred days
101 | a hundred and one | one oh one | one zero one
250 | two hundred and fifty | two fifty | two five oh
1,500 | 1500 | fifteen hundred | one thousand five hundred
1,234 | one thousand two hundred and thirty-four | twelve thirty four | one two three four
25,000 | 25000 | twenty-five thousand | 25 thousand
1,00,000 | one hundred thousand
94107 | nine four one oh seven | ninety four thousand one hundred seven
90210 | nine oh two one oh
007 | double oh seven | zero zero seven
555-1234 | five five five one two three four | 5551234 | triple five one two three four
(415) 555-0134 | 415-555-0134 | 415.555.0134 | four one five five five five oh one three four
1-800-555-0199 | one eight hundred five five five oh one nine nine
1, 2, 3 | one two three | One, two, three.
3.5 | three point five | three and a half | 3½ | 3 1/2
3.25 | three point two five | three point twenty-five
0.5 | .5 | point five | zero point five | nought point five | oh point five
0.05 | point oh five
2.0 | two point oh | two point zero
1.2.3 | one point two point three
101.5 | one oh one point five | a hundred and one point five
3.5 million | 3,500,000 | three and a half million | three million five hundred thousand
0.8 million | 800,000
500,000 | half a million
1.2 billion | 1,200,000,000 | 1.2bn | twelve hundred million
$5 | five dollars | 5 dollars | $5.00 | 5$ | $5 dollars
$1 | one dollar | a dollar | 1 $
a $20 bill | a twenty dollar bill
$3.50 | three dollars and fifty cents | three dollars fifty | $3.5 | three and a half dollars
$1.05 | one dollar and five cents | a dollar five
$0.50 | fifty cents | 50¢ | $.50
£2.99 | two pounds ninety-nine | two pounds and ninety nine pence
€12.50 | twelve euros fifty | twelve Euro fifty | twelve and a half Euros
$1,250.75 | one thousand two hundred fifty dollars and seventy five cents
$3.5 million | three point five million dollars | $3,500,000 | $3.5M | $3.5 million dollars
$3.50 million | $3.5 million
$2 billion, uh, deal | two billion dollar deal | $2bn deal | $2, uh, billion deal
a $1 million prize | a million dollar prize
$50k | fifty thousand dollars
$5-10 | $5 to $10 | five to ten dollars | $5-$10
$5-10 million | five to ten million dollars
¥500 | five hundred yen
-$5 | minus five dollars | $-5
15% | fifteen percent | 15 per cent | 15 %
0.5% | point five percent
5-10% | 5% to 10% | five to ten percent | 5%-10%
-5 | minus five | negative five | −5
10-15 minutes | ten to fifteen minutes | 10–15 minutes
50-50 | fifty fifty | 50/50
24/7 | twenty four seven
3/4 | three quarters | ¾ | three fourths
2 3/4 | two and three quarters | 2¾
in 2020 1/3 left | in twenty twenty one third left
1 1/4 | one and a quarter | 1¼
2/3 | two thirds | 2/3rds
1/10 | one tenth | 1/10th
3/16 | three sixteenths
$5 million | $5 M | $5 mn | $ 5 million | five million dollars
€ 5 | five euros | 5 €
5 € 10 € | five euros ten euros
< 5 | <5 | less than five
> 5 | >5 | more than five
±5 | plus or minus five
9:30-10:30 | nine thirty to ten thirty
9-10:30 | nine to ten thirty
10-12-2020 | 10/12/2020 | ten twelve twenty twenty
Dec. 2 | December second | Dec 2nd
Sept. 11, 2001 | September eleventh two thousand one
50 mcg | fifty micrograms
5 mins | 5 min | five minutes
1 hr | one hour
1 min | one minute
C# | C sharp
%HESITATION yes | yes
m'kay | mmkay
#1 | number one
1/3 of it | a third of it | one third of it
50p | fifty pence | £0.50
2.50% | two point five percent
non-linear | non linear
PPP | P P P
mm-mm | hm-mm | mm mm
uh-uh | huh-uh | nuh-uh
1st | first
the 22nd | the twenty-second
9th | ninth
100th | one hundredth | hundredth
101st | hundred and first
June 30, 2020 | June thirtieth twenty twenty | June 30th, 2020
May 1, 2005 | May first two thousand five
2:30 | two thirty
9:05 | nine oh five | 09:05
10:00 | ten o'clock | 10 o'clock
10:30am | ten thirty a.m. | 10:30 A M | 10.30 AM
5:00 p.m. | five PM | 5pm | five p m
Q3 | Q three | q 3
Q3 2020 | Q three twenty twenty
R2D2 | R two D two | R2-D2
MP3 | M_P_ three | M P 3
COVID-19 | covid nineteen
401(k) | four oh one K | 401k
3D | three D | 3-D
phase II | phase 2
35 mm | 35mm | thirty-five millimetres | thirty five millimeter
a 5 km run | a five kilometre run
20°C | twenty degrees Celsius
LCD | L_C_D_ | L.C.D. | L C D | lcd | l c d | L-C-D | L. C. D.
LCDs | L_C_D_s | L.C.D.s | L C Ds | LCD's | L_C_D_'s | L C D's | L.C.D.'s | l c d s
TVs | T_V_s | T Vs | T V's | TV's
CEOs | CEO's | C.E.O.s | C E Os
a TV | a T_V_ | a T V | a t v
an ATM | an A T M | an A_T_M_
the FBI | the F B I
the LCD I think | the L C D I think
AI | A.I. | A I | A_I_
IBM | I B M
the USA | the U S A | the U.S.A.
the U.S. market | the US market | the U S market
the ER | the E.R. | the E R
IDs | I Ds | I D's
PhD | Ph.D. | P_H_D_
anti-RSI | anti-R_S_I_
R&D | R and D
AT&T | A T and T
example.com | example dot com
OK | okay | O.K. | Okay! | 'Kay | o k
the colour's centre | the color's center
organise | organize
tokenisation | tokenization
pummelled | pummeled
café | cafe
I think | I I I think | I, I think | I-I think | I think, I think | I th- think | I, uh, I think
a thing | a a thing | a th-th-thing | a thi-- thing | a t- thing | a thin- thing
it's been fine | it's, it's been fine | it has been, it has been fine
one of us | one of, one of us
the pain it | the pain- it | the pain— it
so yes | so *laughs* yes | so {cough} yes | so (crosstalk 00:12) yes | so (phone rings) yes
so yes | so Page 1 of 2 yes | so *clears throat* yes
I do care | I *do* care | I **do** care
a T_ Rex | a T. Rex | a T-Rex
$1.295 billion | $1 billion 295 million | $1,295,000,000
discolouration | discoloration
hypoglycaemic | hypoglycemic
alright | all right
Mr. Lee vs. Dr. Day | mister Lee versus doctor Day
it's | it is | it’s
it's been | it has been
she's never had one | she has never had one
I'd go | I would go
I'd seen it | I had seen it
we'd finished | we had finished
we'd need it | we would need it
how'd it go | how did it go
can't | cannot | can not
won't | will not
shouldn't've | should not have
they're, we've, I'm, you'll | they are we have I am you will
let's | let us
the battery's not flat | the battery is not flat
John's got it | John has got it
gonna wanna gotta | going to want to got to
it's gotta go | it has got to go
'cause I can | because I can | cuz I can | cause I can
goin' | going
so, um, uh, er, erm, uhm, Ummm yes | so yes | SO ER YES
so [laughs] <unk> (laughter) ♪ >> yes | so yes
mm-hmm | Mhm. | mm hmm | Mmhmm | mm-hm | um-hmm | Mm‐hmm
uh-huh | uh huh | Uh, huh. | uhhuh
hmm | hm | Hmmm | mm | Mmm.
yep | yup
ohh | oh
"""

# On each line, things that were said differently.
UNLIKE = """
15 | 50 | 5 | -5 | 5% | $5 | £5 | €5 | 5th | 0.5 | 0.05 | 5 cents | 5 mm | 5 cm | 50s | <5 | >5
3.5 | 35 | 3 5 | 3.05 | 3.50 | 3/5 5 | 3, 0.5 | 3-5
12 | one two | 1.2 | 1/2 | 102 | 120 | 10²
21 | 2 1 | 201 | 2001 | 2½
2020 | 2012 | 2002 | 220 | 20 | 20,020 | 2,200
$3.50 | $3.05 | $350 | $35 | $3 | $3.15 | 3.50 | $3.505
$3.5 million | $3.5 billion | $35 million | 3.5 million | $3.05 million | $3.5
7 | 07 | 007 | 700 | oh seven
1,000 and 500 | 1,500 | 1,000 | 100,500
a few hundred | a hundred | hundreds | a few
A4 | 4 | B4
a cat | one cat | cat
one | won
to | two | too
we'll | well
we're | were
it's | its
he'll | hell
I'd | ID
can | can't
he is done | he has done
John's book | John is book | John book | Johns book
the cause I like | the because I like
no | no no no no no no
thank you | thank you thank you thank you thank you
5 5 | 5 | $5 $5 | $5
a T Rex | at Rex
re-read | read
ADX- 21 | 21
plan B— no | plan no
I had (a bad cough) | I had
on Page 1 of 2 we | on we
mm-hmm | uh-huh | uh-uh | mm-mm | hmm | huh | yeah | yes | yep | oh | ah | uh-oh | um
35 mm | 35 | 35 hmm
the ER | the
to err | to
1/10 | 110 | 1/100 | 1/16 | 116 | 1/5 | 1 5
5 | ±5 | ≤5 | ≥5 | < 5 | > 5
5 < 6 | 5 > 6 | 5 ÷ 6 | 5 6
1:00:30 | 1:30
$5 and 50p | $5.50 | £5.50 | £5 and 50 cents
two three quarters | two and three quarters
we may first go | we may one go
Jan left | January left
24 hour | 24 hours
C# | C | C++
I a b | IAB | I AB
a B | AB
I a m | I am
tonne | ton
philtre | filter
tranquilly | tranquility
pummelled | pummel | pummelling
prise | prize
(not) sure | sure
мир | мор
"""


def lines(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize("ways", lines(ALIKE), ids=lambda ways: ways[0])
def test_ways_to_write_the_same_speech_agree(ways):
    assert {way: english(way) for way in ways} == dict.fromkeys(ways, english(ways[0]))
    assert len({english(f"Well, {way}, then.") for way in ways if not way.isupper()}) <= 1


@pytest.mark.parametrize("texts", lines(UNLIKE), ids=lambda texts: texts[0])
def test_different_speech_stays_different(texts):
    assert sorted({english(said): said for said in texts}.values()) == sorted(texts)


@pytest.mark.parametrize(
    ("written", "form"),
    [
        ("Um, cut it to 35 mm.", "cut it to thirty five mm"),
        ("Mm-hmm. Uh-huh, yeah.", "mm-hmm uh-huh yeah"),
        ("a few hundred at this point five of us", "a few hundred at this point five of us"),
        ("between 100 and 200", "between one hundred and two hundred"),
        ("1,000 2,000", "one thousand two thousand"),
        ("twelve hundred trillion", "one two" + " zero" * 14),
        ("3.5 3.5", "three point five three point five"),
        ("00 o'clock", "zero zero"),
        ("Otherwise, multiply nonsense.", "otherwise multiply nonsense"),
        ("the battery's life", "the battery's life"),
        ("It's done.", "it is done"),
        ("Oh, five. Oh, so 250", "oh five oh so two fifty"),
        ("$1.5 m", "one point five million dollars"),
        (">> 5 of us, UM, left", "five of us left"),
    ],
)
def test_the_form_is_the_spoken_one(written, form):
    assert english(written) == form


NUMBERS = [
    *range(2200),
    *range(2200, 10**5, 97),
    *(7**n // 10**k * 10**k for n in range(6, 15) for k in range(n - 2)),
]


def test_no_two_numbers_share_a_form():
    for template in ("{}", "{}th", "${}", "{}.5", "0.{}", "{} million"):
        numbers = set(NUMBERS[:3000] if "million" in template else NUMBERS)
        assert len({english(template.format(number)) for number in numbers}) == len(numbers)


def test_no_two_prices_share_a_form():
    assert len({english(f"${cents / 100:.2f}") for cents in range(3000)}) == 3000


def test_a_number_in_words_equals_its_figures_as_another_parser_reads_them():
    text2num = pytest.importorskip("text_to_num").text2num
    for number in NUMBERS:
        said = re.sub(
            r"hundred (?!thousand|million|billion)", "hundred and ", " ".join(cardinal(number))
        )
        assert text2num(said, "en") == number
        assert english(said) == english(str(number)) == english(f"{number:,}")


PIECES = """a and oh o zero one two five twelve twenty hundred thousand million trillion point half
    double first dollar euros cents p percent per cent to negative o'clock am may few that mm hmm 0
    007 1 12 100 250 2020 1,500 3.5 $5 £0.5 5% 2:30 10:00 1/2 5-10 555-1234 1st 90s i e r u m s t v
    vs mail cause we uh huh ER it's he'd john's L_C_D_ E.R. 's n't been not Ds non uh-uh 'em mr é İ
    中 ½ ٣ ’ [ ] < > ( ) & $ % # _ \u200b \u0301 \0""".split()


@settings(max_examples=1500)
@given(
    st.lists(
        st.tuples(st.sampled_from(PIECES), st.sampled_from([*"     -.,'", ""])), max_size=10
    ).map(lambda pieces: "".join(map("".join, pieces)))
    | st.text(max_size=20)
)
def test_normalizing_twice_changes_nothing(written):
    once = english(written)
    assert english(once) == once == " ".join(once.split())


def test_a_long_turn_reads_as_its_sentences_do():
    sentence = "The cause of the 250 L C D's of the $5 million of the plan's not I T's."
    assert english(" ".join([sentence] * 20)) == " ".join([english(sentence)] * 20)


def test_the_examples_in_the_docs_hold(root):
    page = (root / "docs" / "normalizers.md").read_text(encoding="utf-8")
    table = page.partition("| The form |\n|---|---|---|\n")[2].partition("\n\n")[0]
    examples = [re.findall(r"`(.+?)`", row) for row in table.splitlines()]
    assert examples
    for *ways, form in examples:
        assert {english(way) for way in ways} == {form}
