# Writes reference.json. Run in this folder: Rscript reference.R [rounds]
source("../../model/testdata/problems.R")
set.seed(1)

diagnose <- function(formula, d, weighted = FALSE) {
  m <- fit_lm(formula, d, weighted)
  x <- model.matrix(m)
  root <- sqrt(if (weighted) weights(m) else 1)
  # The tests apply to the model whose rows are multiplied by the roots of the weights.
  wx <- unname(x * root)
  wy <- unname(model.response(model.frame(m)) * root)
  bp <- lmtest::bptest(wy ~ 0 + wx, varformula = ~wx)
  dw <- lmtest::dwtest(wy ~ 0 + wx, alternative = "two.sided", exact = FALSE)
  sw <- shapiro.test(weighted.residuals(m))
  outlier <- car::outlierTest(m, cutoff = Inf, n.max = Inf)
  several <- length(labels(terms(m))) > 1
  vif <- if (several) as.matrix(suppressMessages(suppressWarnings(car::vif(m))))[, 1] else 1
  last <- ncol(x)
  partial <- function(v) lm.wfit(x[, -last, drop = FALSE], v, rep_len(root^2, nrow(x)))$residuals
  smooth <- lowess(fitted(m), resid(m), iter = 0, delta = 0)
  lapply(list(
    formula = formula, weighted = weighted, number = as.integer(rownames(x)),
    fitted = fitted(m), residual = resid(m), leverage = hatvalues(m), std = rstandard(m), cooks = cooks.distance(m),
    vif = I(vif), bp = c(bp$statistic, bp$parameter, bp$p.value), dw = c(dw$statistic, dw$p.value),
    sw = c(sw$statistic, sw$p.value), outlier = c(outlier$rstudent[1], min(1, outlier$bonf.p[1]), sum(outlier$bonf.p < 0.05)),
    addedX = partial(x[, last]), addedY = partial(wy / root),
    theoretical = qnorm(ppoints(nrow(x))), trendX = smooth$x, trendY = smooth$y
  ), unname)
}

problem <- function(n, plain, weighted = character()) {
  d <- problem_data(n)
  if (n > 20) d$b[c(2, 9)] <- NA
  list(data = d, cases = c(lapply(plain, diagnose, d), lapply(weighted, diagnose, d, TRUE)))
}

write_reference(do.call(c, replicate(rounds(), simplify = FALSE, list(
  problem(5, "y ~ a"),
  problem(6, "y ~ a + b"),
  problem(11, "y ~ a + h", "y ~ a"),
  problem(12, c("y ~ 0 + a + b", "y ~ 0 + g + a")),
  problem(30, c("y ~ a + b + g + c", "y ~ g * a + b:c"), c("y ~ a + b + g + c", "y ~ 0 + a + b"))
))))
