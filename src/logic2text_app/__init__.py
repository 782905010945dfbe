"""The web page of `logic2text serve`: a thin layer over the functions that the commands call."""
