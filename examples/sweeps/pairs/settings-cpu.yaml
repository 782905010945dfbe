# Under which settings does every run learn? The two sets on which a run of types-cpu stayed at chance level.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
settings: {validation: "snli:dev"}
cells:
  lexical: {train: "snli-typed:train:lexical"}
  resemantic: {train: "snli-typed:train:resemantic"}
grid:
  learning_rate: [1e-5, 2e-5]
tests: ["snli:dev"]
