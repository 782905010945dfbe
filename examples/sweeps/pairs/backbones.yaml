# Table 4: BERT against RoBERTa.
format_version: 1
task: classification
recipe: ../../classifiers/paper.yaml
seeds: [0, 1, 2, 3, 4]
settings: {size: 7500}
cells:
  seeds: {train: snli-original, validation: "snli:dev:seeds"}
  augmented: {train: "snli:train", validation: "snli:dev"}
grid:
  backbone: [google-bert/bert-base-uncased, FacebookAI/roberta-base]
tests: [mnli]
