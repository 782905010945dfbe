# Table 8: 7,000 examples, of which a tenth are revisions of one type.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {size: 7000, fill: snli-original}
cells:
  seeds: {train: "snli-typed:train:seeds", validation: "snli:dev:seeds"}
  lexical: {train: "snli-typed:train:lexical", validation: "snli-typed:dev:lexical"}
  insert: {train: "snli-typed:train:insert", validation: "snli-typed:dev:insert"}
  resemantic: {train: "snli-typed:train:resemantic", validation: "snli-typed:dev:resemantic"}
tests:
- snli-typed:test:lexical
- snli-typed:test:insert
- snli-typed:test:resemantic
- snli-typed:test:quantifier
- snli-typed:test:negation
- snli-typed:test:delete
- snli:test
