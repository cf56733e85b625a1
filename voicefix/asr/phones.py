"""The classes of the phone head: silence, then the first and the second half of each ARPAbet phone."""

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
CONSONANTS = (
    *("B", "CH", "D", "DH", "F", "G", "HH", "JH", "K", "L", "M", "N", "NG"),
    *("P", "R", "S", "SH", "T", "TH", "V", "W", "Y", "Z", "ZH"),
)
SILENCE = 0
STATES = {phone: (1 + 2 * index, 2 + 2 * index) for index, phone in enumerate(VOWELS + CONSONANTS)}
STATE_COUNT = 1 + 2 * len(STATES)
PHONE_FRAME = 0.01  # seconds
