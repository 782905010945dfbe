# The question of Joshi and He 2022, asked of forms: train on one edit type, and test on each.
# Half of each cell's examples are unedited.
format_version: 1
recipe: ../../recipes/short.yaml
settings: {input_format: compact}
tests: [lcd, "edit:header", "edit:direction", "edit:negation", "edit:insert_filter", "edit:composed"]
metrics: [logic_fidelity]
cells:
  no edits: {edits: none}
  header: {edits: [none, header]}
  direction: {edits: [none, direction]}
  negation: {edits: [none, negation]}
  insert_filter: {edits: [none, insert_filter]}
  composed: {edits: [none, composed]}
