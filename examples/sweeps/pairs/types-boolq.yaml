# Table 3: BoolQ's training set, with a part replaced by pairs of one type.
# The pairs are the authors' development pairs, as many of each type as the rarest has. For the paper's 683, save
# their training files and name those.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {epochs: 5, max_length: 512, fill: boolq-original, size: 9000, validation: "boolq-original-dev:500"}
cells:
  seeds: {train: boolq-original}
  lexical: {train: "boolq:dev:lexical:212"}
  negation: {train: "boolq:dev:negation:212"}
  resemantic: {train: "boolq:dev:resemantic:212"}
tests:
- boolq:test:lexical
- boolq:test:negation
- boolq:test:resemantic
- boolq:test:quantifier
- boolq:test:insert
