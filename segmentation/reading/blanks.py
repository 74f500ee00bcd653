"""The spellings of "no value"."""

EXCEL_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#N/D", "#VALEUR!", "#VALOR!", "#¡VALOR!", "#¡DIV/0!"}
)

# Blank in any column. Case matters here, because Nan and Null are names.
ALWAYS = EXCEL_ERRORS | {"", "N/A", "n/a", "NULL", "null", "(null)", "NaN", "nan", "NaT", "<NA>", r"\N", "(blank)"}
ALWAYS |= {"-", "--", "–", "—", "?"}

# Blank among numbers or dates, in lower case. Among text, NA is Namibia and None is an answer.
AMONG_VALUES = frozenset(spelling.lower() for spelling in ALWAYS) | {
    *("na", "n.a.", "n.a", "n/d", "k.a.", "none", "nil", "missing", "unknown", "not available", "blank", "."),
    *("..", "...", "---", "0000-00-00", "0000-00-00 00:00:00"),
}
