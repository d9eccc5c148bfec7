"""`verify`: gather the inputs, run the checks, judge the results, record the verdict."""
