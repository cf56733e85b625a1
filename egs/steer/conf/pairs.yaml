reiteration_seconds: 30  # the longest pause before a reiteration that is mined as a steer
# Pairs made from written requests, at most. A split gets no more than two for each of its requests.
written: {train: 200000, dev: 8000, test: 16000}
