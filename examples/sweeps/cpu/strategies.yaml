# Liu et al. 2022, table 5: what replaces a header.
format_version: 1
recipe: ../../recipes/cpu.yaml
settings: {steps: 300, checkpoint_steps: 150, exact: false}
cells:
  none: {ratio: 0}
  random: {strategy: random}
  disturb: {strategy: disturb}
  mix: {strategy: mix}
