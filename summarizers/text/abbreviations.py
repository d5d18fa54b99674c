"""Word lists that replace Punkt's downloaded model. All are in lower case, without the final stop."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Something always follows these, so they never end a sentence.
LEADING = _words("""
    mr mrs ms mx messrs mme mlle dr drs prof profs rev fr hon pres gov govs sen sens rep reps amb atty supt insp det
    gen lt col maj capt cmdr cdr adm brig sgt cpl pvt pfc spc mt e.g i.e cf viz vs approx
""")

# These are also ordinary words or units, so they count as abbreviations only before a number.
BEFORE_NUMBER = _words("""
    no nos fig figs eq eqs eqn sec secs sect ch chap art tab vol vols p pp para ref refs ext tel c ca est op prop rs
    mar sat sun wed min max
""")

# These count as abbreviations only in legal citations, capitalized and before a number: "88 Stat. 1896", "App. 45".
LEGAL = _words("app supp stat cir ct reg rul tr doc cl amend const ann cong sess pub dkt pet br ed rptr id fn")

# A single capital after one of these is a label, not a person's initial: "vitamin D", "Appendix B".
LABELLED = _words("""
    annex appendix block category class complex cyclin exhibit factor figure grade group hepatitis influenza level
    matrix model option panel part phase plan point protein schedule section series set site stage table type unit
    variable vector version vitamin
""")

# These end a sentence only when one of STARTERS follows. Dotted forms (U.S., p.m.) are treated alike.
GENERAL = _words("""
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri
    inc corp co ltd bros plc dept univ assn govt jr sr esq st ste ave blvd rd hwy ft
    etc al eds ph.d ed.d b.sc m.sc incl esp resp misc avg oz lb lbs sq spp
    ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn va vt wis wyo
""")

# Words that are capitalized only at the start of a sentence.
STARTERS = _words("""
    a after all also although an and another as at because before both but by despite during each even finally for
    from furthermore he her here his how however i if in instead it its later many meanwhile moreover most my neither
    nevertheless no nobody now on once one only other others our she since so some still such that the their then there
    therefore these they this those though thus to today under unlike we what when where whether which while who why
    with yet you your
""")

ALL = LEADING | BEFORE_NUMBER | LEGAL | GENERAL
