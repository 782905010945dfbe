# Liu et al. 2022, table 3: counterfactuals for each original, at a fixed number of examples.
format_version: 1
recipe: ../../recipes/cpu.yaml
settings: {steps: 300, checkpoint_steps: 150, exact: false}
grid:
  ratio: [0, 1, 5, inf]
