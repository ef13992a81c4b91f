"""Words that are written in more than one way, and the one way that we write each."""

# ruff: noqa: SIM905

import re

from whosaid.text.spelling import american, pairs

_INFORMAL = pairs(
    """gonna going to, wanna want to, gotta got to, kinda kind of, sorta sort of, outta out of,
    lotta lot of, oughta ought to, hafta have to, tryna trying to, dunno do not know, lemme let me,
    gimme give me, woulda would have, coulda could have, shoulda should have, musta must have,
    imma i am going to, i'ma i am going to, y'all you all, y'know you know, d'you do you,
    c'mon come on, cuz because, coz because, 'cause because, 'cos because, 'em them, em them,
    'til till, til till, 'bout about, 'kay ok, 'k ok, okay ok, okey ok, m'kay mkay,
    mmkay mkay, yeh yeah, yea yeah, yah yeah,
    yup yep, woah whoa, alright all right, cannot can not, can't can not, won't will not,
    shan't shall not, ain't ain't, let's let us, n't not, 'll will, 're are, 've have,
    oclock o'clock, nought zero, zeroes zeros"""
)
_DROPPED_G = """anything being coming doing feeling freaking fucking getting going having kidding
    looking making morning nothing playing running saying sitting something taking talking telling
    thinking trying walking working""".split()
_ABBREVIATIONS = pairs(
    """mr mister, mrs missus, dr doctor, prof professor, jr junior, sr senior, etc et cetera,
    etcetera et cetera, approx approximately, ltd limited, dept department, mph miles per hour,
    kph kilometers per hour, ii two, iii three, iia two a, iib two b"""
)

FUNCTION_WORDS = frozenset(
    """a an the this that these those i you he she it we they me him her us them my your his its our
    their who what which where when why how there here am is are was were be been being do does did
    have has had will would can could shall should may might must not no nor now so as if or and but
    than then of to in on at by for with from about into up down out off over under all any some
    too""".split()
)

# The package's table pairs these with other words.
_NOT_SPELLINGS = {"groyne", "groynes", "philtre", "philtres", "tonne", "tonnes", "tranquilly"}
_SPELLINGS = pairs(
    """pummelled pummeled, pummelling pummeling, snowploughs snowplows, oedema edema,
    acknowledgement acknowledgment, acknowledgements acknowledgments, judgements judgments,
    judgemental judgmental, adaptor adapter, adaptors adapters, adviser advisor, advisers advisors,
    benefitted benefited, benefitting benefiting, focussed focused, focussing focusing,
    focusses focuses, targetted targeted, doughnut donut, doughnuts donuts, enquire inquire,
    enquired inquired, enquiry inquiry, enquiries inquiries, flier flyer, fliers flyers, kerb curb,
    kerbs curbs, whisky whiskey, sizeable sizable, useable usable, moveable movable,
    liquorice licorice, centring centering, behaviourally behaviorally, chillies chilies,
    anaesthesiologist anesthesiologist, coeliac celiac, ischaemic ischemic, ischaemia ischemia,
    oesophageal esophageal, haematoma hematoma, nanometre nanometer, nanometres nanometers,
    cognisant cognizant, mum mom, mums moms, grandad granddad, grandads granddads, achey achy,
    headachey headachy"""
)

WORDS = (
    {word: form for word, form in american().items() if word not in _NOT_SPELLINGS}
    | _SPELLINGS
    | _INFORMAL
    | _ABBREVIATIONS
    | {word[:-1]: word for word in _DROPPED_G}
)

ISE = re.compile(
    r"is(?<=..(?:a[lnrt]|e[nrt]|i[clmt]|o[nr])is)(?=(?:e[drs]?|ers|ing|able|ations?)$)"
)
"""British verbs that no table lists, such as "tokenise". Not "advise", "promise" or "prise"."""

BRITISH = re.compile(
    r"(?:(?<=col)|(?<=fav)|(?<=flav)|(?<=behavi)|(?<=hon)|(?<=hum)|(?<=lab)|(?<=neighb))(o)u(?=r)"
    r"|a(?=emi[ac]s?$)|(?<=h)a(?=em[ao])|(?<=p)a(?=edi)|(?<=gyn)a(?=ec)|(?<=an)a(?=esth)"
    r"|o(?<=rrho)(?=ea)|(?<=pn)o(?=ea)|^o(?=es(?:oph|tr))"
)
"""A silent letter in the families of "colour" and of medical words, which no table has whole."""

SOUND_LETTERS = "aehmnoruw-"
SOUND = re.compile(
    r"(?P<uh>u+h+|er|errr+)|(?P<um>u+h*m+h?|e+r+m+|e+hm+)"
    r"|(?P<mm_hmm>m+-?h+m+|[uh]m+-?hu?m+|uh-hum)"
    r"|(?P<uh_huh>u+h*-?hu+h+)|(?P<uh_uh>[nh]?uh-uh|nuhuh)|(?P<mm_mm>[hm]m+-mm+)|(?P<uh_oh>uh-?oh)"
    r"|(?P<mm>mm+h?)|(?P<hmm>h+m+)|(?P<aha>ah?-?hah?)|(?P<ah>a+h+)|(?P<oh>oh+)|(?P<ooh>oo+h+)"
    r"|(?P<aw>aw+)|(?P<huh>huh+)"
)
"""Each group's name is the sound's spelling."""
