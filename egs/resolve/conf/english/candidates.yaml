# The shipped model's repair. It knows no whole requests and proposes no words of its own, which would
# pull another domain's requests towards TOPv2's.
knowledge: {lm_order: 2, transcripts: 0, words: 0, word_pairs: 0}
search: {edited_texts: 3, first_texts: 3, bases: 1, second_texts: 3, readings: 4}
