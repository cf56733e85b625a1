# How many pairs to generate, at most. A small corpus gets fewer.
generated_train: 20000     # repairs and hard negatives for `final`, beside the corpus's own pairs
typed_test: 2000           # of the same kinds, from dev's text and from test's
drawn_for_pointers: 40000  # written requests that get a drawn error, for the pointer networks
