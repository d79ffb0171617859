"""The words around names in captions, headlines and credits. Mostly English."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words("""
    adm amb archbishop atty baroness bishop brig brother capt captain cardinal cdr chef cllr
    cmdr col cpl cpt dame det doctor dott dr dra father fr frau gen gov herr hon imam insp judge
    justice lady lord lt ltc maj major miss mlle mme monsignor mr mrs ms msgr mx pastor pfc pope
    pres prof pvt rabbi rep rev revd reverend rt sec secy sen sgt sheikh sir sister sra supt
""")
"""Stand before a name. Some are surnames too, so elsewhere they say nothing."""

JOBS = _words("""
    activist actor actress admiral adviser advisor advocate alcalde alcaldesa alderman
    ambassador analyst anchor architect artist assemblyman assemblywoman astronaut athlete
    attorney author bürgermeister bürgermeisterin candidate ceo cfo chair chairman chairwoman
    chancellor chief coach cofounder colonel columnist comedian commander commentator
    commissioner congress congressman congresswoman consultant contributor coo coordinator
    correspondent councillor councilman councilmember councilor councilwoman critic cto curator
    delegate democrat designer detective directeur director directora directrice economist
    editor engineer entrepreneur executive expert filmmaker founder general governor historian
    host inspector journalist journaliste korrespondent korrespondentin lawyer leader lecturer
    lieutenant maire manager mayor meteorologist minister ministerin ministra ministre ministro
    moderator musician nominee nurse officer organizer owner partner periodista photographer
    physician premier presenter president presidenta presidente principal producer professor
    prosecutor präsident präsidentin président présidente publisher quarterback reporter
    reporting representative republican researcher resident scientist secretary senate senator
    sergeant sheriff speaker specialist spokesman spokesperson spokeswoman sportscaster
    strategist student superintendent surgeon survivor teacher treasurer trustee veteran
    volunteer vp witness writer
""")
"""Never part of a name."""

QUALIFIERS = _words("""
    acting assistant associate asst city co county defence defense deputy education elect energy
    ex federal fire fmr foreign former guest head health homeland house interim labor majority
    minority national of police political press prime rear ret retired security senior special
    staff state the treasury uk us vice white
""")
"""Stand before a job or a title."""

DEGREES = _words("""
    cbe cpa dds dvm esq kc mba mbe md mep mp msp obe phd qc ret rn
""")
"""Follow a name, and are no role."""

PARTICLES = _words("""
    al bin da das de del della den der di do dos du el ibn la le ten ter van von y zu
""")
"""May stand in a name without a capital."""

GRAMMAR = _words("""
    about after against and are as at be before by for from had has have her his how in into is
    it its my no not of on or our over that the their these they this to under v via vs was we
    were what when who why with without you your
""")
"""Make a phrase of a name. Those that are names too (Will, May, An, He) are left out."""

NEWS_VERBS = _words("""
    accused announces arrested attacks backs blasts calls charged convicted dead defends denies
    died dies elected faces fired found indicted jailed killed launches leads loses meets
    missing named names picks quits remembered remembering resigns responds retires returns said
    says sentenced shot signs slams speaks sues tells testifies urges visits vows warns wins won
""")
"""What people do in headlines."""

CREDIT = re.compile(
    r"\b(starring|featuring|introducing|guest stars?|(written|directed|produced|created|edited"
    r"|developed|narrated|music|story|teleplay|screenplay|casting|photography) by)\b"
    r"|^((co|executive|associate|supervising|consulting|line|series|story|film|art|casting|costume"
    r"|production|assistant) )*(producer|editor|director|designer|writer|camera|music|casting"
    r"|cinematography|director of photography)s?$"
)
"""Heads a name in a programme's credits. Matched against `plain` text."""

LEAD_IN = re.compile(
    r"(^|\s)(by|with|and|from|to|of|courtesy|source|credit|photo|video|voice|phone|next)$"
)
"""Ends a line whose name, on the next, is not that of someone in the picture."""


def plain(text: str) -> str:
    """Lower-case words with single spaces: `Co-Founder, U.S. Inc.` is `co founder us inc`."""
    closed = re.sub(r"(?<=\b\w)\.(?=\w\b)|['\u2019]", "", text.lower())
    return " ".join(re.findall(r"[^\W_]+", closed))


def names_a_job(text: str) -> bool:
    return not JOBS.isdisjoint(plain(text).split())


def is_a_job(text: str) -> bool:
    """`Ohio Governor` or `Governor of Ohio`, but not `Governor Pardons`."""
    head = plain(re.split(r"(?i)[,|(]| (?:of|for|at|de) ", text)[0]).split()
    return bool(head) and head[-1] in JOBS and not tells_news(text)


def tells_news(text: str) -> bool:
    return not NEWS_VERBS.isdisjoint(plain(text).split()[:3])


def is_prose(text: str) -> bool:
    """A sentence or a part of one, as opposed to a label."""
    words = re.findall(r"[^\W\d_]+", text)
    lower = sum(word.islower() for word in words)
    return text.endswith(("?", "!", "...")) or (len(words) >= 3 and 2 * lower >= len(words))
