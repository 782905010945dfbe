# Does every run learn with cpu.yaml's settings? These are the two sets on which a run of types-cpu stays at chance level.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
cells:
  lexical: {train: "snli-typed:train:lexical", validation: "snli-typed:dev:lexical"}
  resemantic: {train: "snli-typed:train:resemantic", validation: "snli-typed:dev:resemantic"}
tests: ["snli:dev"]
