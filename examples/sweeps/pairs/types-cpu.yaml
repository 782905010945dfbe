# Joshi and He 2022, table 2, on a CPU: train on one type of edit, and test on each.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
# The rate of the table in docs/reproduction.md. Remove it for runs that are less likely to stay at chance level.
settings: {learning_rate: 3e-5}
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
- mnli:2000
- mnli:negated
