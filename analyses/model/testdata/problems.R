# Random regression data for the reference scripts of diagnostics, selection and compare.

# problem_data returns n rows: correlated numbers a to e, categories g and h, weights w and a
# response y that depends on some of them, with skewed errors of unequal variance.
problem_data <- function(n) {
  shared <- rnorm(n)
  d <- as.data.frame(lapply(setNames(nm = letters[1:5]), function(name) round(rnorm(n) + runif(1) * shared, 2)))
  d$g <- sample(rep_len(c("p", "q", "r"), n))
  d$h <- sample(rep_len(c("s", "t"), n))
  d$w <- round(runif(n, 0.5, 4), 1)
  signal <- cbind(as.matrix(d[1:5]), d$g == "q", d$h == "t", d$a * d$b, d$a * (d$g == "r"))
  effects <- rnorm(9) * rbinom(9, 1, 0.5)
  d$y <- round(drop(2 + signal %*% effects) + (rnorm(n) + rexp(n) / 2) * exp(d$a / 5), 2)
  d
}

fit_lm <- function(formula, d, weighted) {
  do.call(lm, list(as.formula(formula), data = d, weights = if (weighted) d$w))
}

# rounds is the script's optional argument: how many times to repeat its cases on new data.
rounds <- function() as.integer(c(commandArgs(TRUE), 1)[1])

write_reference <- function(problems) {
  lines <- vapply(problems, jsonlite::toJSON, "", dataframe = "columns", auto_unbox = TRUE, digits = I(13), na = "null")
  writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "reference.json")
}
