# Liu et al. 2022, table 4, on GPT-2.
format_version: 1
recipe: ../../recipes/cpu-gpt2.yaml
cells:
  neither: {mask: false, ratio: 0}
  mask: {ratio: 0}
  counterfactuals: {mask: false}
  both: {}
against: neither
