# Writes reference.json. Run in this folder: Rscript reference.R [rounds]
source("../../model/testdata/problems.R")
set.seed(3)

compare <- function(formulas, d, weighted = FALSE, se = "classical") {
  d <- d[complete.cases(d[unique(unlist(lapply(lapply(formulas, as.formula), all.vars)))]), ]
  models <- lapply(formulas, fit_lm, d, weighted)
  table <- if (se == "classical") {
    do.call(anova, models)
  } else {
    do.call(lmtest::waldtest, c(models, vcov = function(m) sandwich::vcovHC(m, toupper(se))))
  }
  list(
    formulas = formulas, weighted = weighted, se = se, n = nrow(d), aic = sapply(models, AIC), bic = sapply(models, BIC),
    df = I(abs(table$Df[-1])), f = I(table$F[-1]), p = I(table[-1, "Pr(>F)"])
  )
}

write_reference(replicate(rounds(), simplify = FALSE, {
  d <- problem_data(40)
  d$b[c(3, 17)] <- NA
  d$c[c(5, 17)] <- NA
  d$dose <- rep(c(1, 2, 4, 8), 10)
  d$sum <- d$a + d$d
  list(data = d, cases = list(
    compare(c("y ~ a", "y ~ a + d + g"), d),
    compare(c("y ~ a + b + g", "y ~ a"), d),
    compare(c("y ~ 1", "y ~ a + b", "y ~ a * b + c"), d, weighted = TRUE),
    compare(c("y ~ a", "y ~ a * g + h", "y ~ g + a"), d),
    compare(c("y ~ 0 + a", "y ~ a", "y ~ poly(a, 3)"), d),
    compare(c("y ~ dose", "y ~ factor(dose)"), d),
    compare(c("y ~ sum", "y ~ a + d"), d),
    compare(c("y ~ g", "y ~ 0 + g + a"), d),
    compare(c("y ~ a", "y ~ a + d + sum + e"), d),
    compare(c("y ~ a", "y ~ a + b + g", "y ~ a * g + b"), d, se = "hc3"),
    compare(c("y ~ a * g", "y ~ g"), d, weighted = TRUE, se = "hc1")
  ))
}))
