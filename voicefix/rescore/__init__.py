"""Second-pass rescoring with LambdaMART: Kulkarni et al., section 5."""
