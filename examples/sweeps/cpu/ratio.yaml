# Liu et al. 2022, table 3: counterfactuals for each original, at a fixed number of examples.
format_version: 1
recipe: ../../recipes/short.yaml
grid:
  ratio: [0, 1, 5, 10, 20, inf]
