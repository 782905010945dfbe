# Figure 2, on a CPU: more types of edit at a fixed size, scored on MNLI.
format_version: 1
task: classification
recipe: ../../classifiers/cpu.yaml
seeds: [0, 1, 2]
settings: {size: 1400, validation: "snli:dev"}
cells:
  seeds: {train: "snli:train:seeds"}
  insert:
    train: [&insert "snli:train:insert"]
  + lexical:
    train: [*insert, &lexical "snli:train:lexical"]
  + resemantic:
    train: [*insert, *lexical, &resemantic "snli:train:resemantic"]
  + delete:
    train: [*insert, *lexical, *resemantic, &delete "snli:train:delete"]
  + quantifier:
    train: [*insert, *lexical, *resemantic, *delete, &quantifier "snli:train:quantifier"]
  + negation:
    train: [*insert, *lexical, *resemantic, *delete, *quantifier, "snli:train:negation"]
tests: ["mnli:2000"]
against: seeds
