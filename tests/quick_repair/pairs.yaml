{generated_train: 600, typed_test: 60, drawn_for_pointers: 100}
