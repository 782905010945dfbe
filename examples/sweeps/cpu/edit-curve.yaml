# Edit types added one at a time, at a fixed number of examples, of which half are unedited.
format_version: 1
recipe: ../../recipes/short.yaml
settings: {input_format: compact}
tests: [lcd, "edit:header", "edit:direction", "edit:negation", "edit:insert_filter", "edit:composed"]
metrics: [logic_fidelity]
cells:
  no edits: {edits: none}
  + header: {edits: {none: 1, header: 1}}
  + direction: {edits: {none: 2, header: 1, direction: 1}}
  + negation: {edits: {none: 3, header: 1, direction: 1, negation: 1}}
  + insert_filter: {edits: {none: 4, header: 1, direction: 1, negation: 1, insert_filter: 1}}
  + composed: {edits: {none: 5, header: 1, direction: 1, negation: 1, insert_filter: 1, composed: 1}}
