# Liu et al. 2022, table 5: what replaces a header.
format_version: 1
recipe: ../../recipes/short.yaml
cells:
  none: {ratio: 0}
  random: {strategy: random}
  disturb: {strategy: disturb}
  mix: {strategy: mix}
