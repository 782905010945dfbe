# Table 7: table 2 again, where each seed also draws its own 1,400 examples.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {size: 1400, resample: true}
cells:
  seeds: {train: snli-original, validation: "snli:dev:seeds"}
  lexical: {train: "snli:train:lexical", validation: "snli-typed:dev:lexical"}
  insert: {train: "snli:train:insert", validation: "snli-typed:dev:insert"}
  resemantic: {train: "snli:train:resemantic", validation: "snli-typed:dev:resemantic"}
tests:
- snli-typed:test:lexical
- snli-typed:test:insert
- snli-typed:test:resemantic
- snli-typed:test:quantifier
- snli-typed:test:negation
- snli-typed:test:delete
- snli:test
