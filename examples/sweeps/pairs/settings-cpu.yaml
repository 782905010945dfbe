# Under which settings does every run learn? The two sets on which a run stayed at chance level at a rate of 3e-5.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
settings: {validation: "snli:dev", epochs: 4, batch_size: 16, learning_rate: 2e-5}
cells:
  lexical: &lexical {train: "snli-typed:train:lexical"}
  resemantic: &resemantic {train: "snli-typed:train:resemantic"}
  lexical at half the rate: {<<: *lexical, learning_rate: 1e-5}
  resemantic at half the rate: {<<: *resemantic, learning_rate: 1e-5}
  lexical for twice as long: {<<: *lexical, epochs: 8, batch_size: 32}
  resemantic for twice as long: {<<: *resemantic, epochs: 8, batch_size: 32}
tests: ["snli:dev"]
