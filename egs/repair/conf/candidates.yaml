# How widely `final` searches for rewrites. Smaller numbers give a smaller and faster model.
knowledge:  # what it keeps of train's language
  lm_order: 3
  transcripts: 4000  # the most frequent, which are proposed whole
  words: 12000       # and these are proposed for words that sound like them
  word_pairs: 3000

search:
  edited_texts: 14  # proposed for each turn, beside its list
  first_texts: 10   # turn 1's likeliest, which are rewrites by themselves
  bases: 2          # of those, the ones that turn 2 is spliced into, beside the 1-best
  second_texts: 10  # turn 2's likeliest, which are read
  readings: 7       # of their readings, the ones that are spliced in
