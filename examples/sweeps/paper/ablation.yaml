# Liu et al. 2022, table 4: the mask and the counterfactuals, each with and without the other.
format_version: 1
recipe: ../../recipes/paper.yaml
seeds: [0, 1, 2]
cells:
  neither: {mask: false, ratio: 0}
  mask: {ratio: 0}
  counterfactuals: {mask: false}
  both: {}
against: neither
