# Makes random regression problems and R's answers to them:
#   Rscript reference.R 32 > reference.json
# A larger file can be checked with: go test ./analyses/ols -run AgreesWithR -reference FILE
suppressMessages({library(sandwich); library(car); library(jsonlite)})
set.seed(1)

formulas <- c(
  "y ~ x", "y ~ x + z + g", "y ~ x * g", "y ~ g * h", "y ~ 0 + x + z", "y ~ 0 + g + h + x", "y ~ x:g",
  "y ~ g + g:h + x", "y ~ (x + z + h)^2", "y ~ x + I(x^2) + log(u)", "log(u) ~ poly(x, 3) + z",
  "y ~ poly(x, 2) * h", "y ~ factor(m) + sqrt(u) - 1", "y ~ x * z * h - x:z:h", "y ~ g:h", "y ~ x + twice + z",
  "y ~ 1", "y ~ 0 + x:g + h", "y ~ I(x * z + 1) + I(z/u) + exp(u)", "y ~ x:z + x:h", "y ~ h:poly(z, 2) + g",
  "y ~ (x + z):(g + h)", "y ~ x * z * h", "y ~ g + same + x", "y ~ 0 + g:h + z")
errors <- c("classical", "hc0", "hc1", "classical", "hc2", "hc3", "cluster", "hac")

draw <- function(n, scale) {
  d <- data.frame(
    x = signif(rnorm(n, 2) * scale, 4), z = round(rnorm(n), 2), u = round(runif(n, 0.5, 3), 2),
    g = sample(rep_len(c("a", "b", "c"), n)), h = sample(rep_len(c("no", "yes"), n)),
    m = sample(rep_len(c(2, 7, 10), n)), w = round(runif(n, 0.2, 4), 1), id = sample(rep_len(1:15, n)))
  d$twice <- 2 * d$x
  d$same <- toupper(d$g)
  d$y <- round(1 + d$x / scale - d$z + (d$g == "b") + rnorm(n) * d$u, 2)
  d
}

problem <- function(i) {
  text <- formulas[(i - 1) %% length(formulas) + 1]
  se <- errors[(i - 1) %% length(errors) + 1]
  scale <- 10^sample(-3:3, 1)
  d <- draw(if (i > 32 && i %% 7 == 0) 9000 else sample(45:60, 1), scale)
  for (name in c("y", "u", "g")) if (runif(1) < 0.4) d[sample(nrow(d), 2), name] <- NA
  weighted <- runif(1) < 0.4
  weights <- if (weighted) d$w
  fit <- lm(as.formula(text), d, weights = weights)
  used <- as.integer(rownames(fit$model))
  kept <- !is.na(coef(fit))
  lags <- sample(0:4, 1)
  V <- switch(se,
    classical = vcov(fit, complete = FALSE),
    cluster = vcovCL(fit, cluster = d$id[used], type = "HC1"),
    hac = NeweyWest(fit, lag = lags, prewhite = FALSE, adjust = FALSE),
    vcovHC(fit, type = toupper(se)))
  df <- if (se == "cluster") length(unique(d$id[used])) - 1 else df.residual(fit)
  b <- coef(fit)[kept]
  padded <- function(v) replace(rep(NA, length(kept)), kept, v)
  s <- summary(fit)
  slopes <- names(b) != "(Intercept)"
  labels <- attr(terms(fit), "term.labels")
  # With aliased columns and a robust covariance, car tests other hypotheses than with the classical one.
  table <- if (length(labels) == 0 || (!all(kept) && se != "classical")) NULL
    else if (se == "classical") suppressMessages(Anova(fit))[labels, ]
    else suppressMessages(Anova(fit, vcov. = V))[labels, ]
  at <- d[used[1:3], ]
  if (all(kept)) at$z <- at$z + 3
  X <- model.matrix(delete.response(terms(fit)), model.frame(delete.response(terms(fit)), at, xlev = fit$xlevels))[, kept, drop = FALSE]
  mean_se <- sqrt(rowSums((X %*% V) * X))
  columns <- unique(c(all.vars(terms(fit)), if (weighted) "w", if (se == "cluster") "id"))
  list(
    formula = unbox(text), se = unbox(se), lags = unbox(lags),
    data = as.list(d[columns]), at = as.list(at[columns]), names = names(kept), terms = labels,
    want = list(
      estimate = unname(coef(fit)), se = padded(sqrt(diag(V))),
      p = padded(2 * pt(-abs(b / sqrt(diag(V))), df)), lower = padded(b - qt(0.95, df) * sqrt(diag(V))),
      fit = c(nobs(fit), s$sigma, s$r.squared, s$adj.r.squared, AIC(fit), BIC(fit)),
      f = if (any(slopes)) drop(b[slopes] %*% solve(V[slopes, slopes], b[slopes], tol = 0)) / sum(slopes) else NA,
      anova_df = table$Df, anova_f = table[[if (se == "classical") "F value" else "F"]], anova_ss = table[["Sum Sq"]],
      leverage = unname(hatvalues(fit)[1:3]), residual = unname(residuals(fit)[1:3]), row = used[1:3],
      mean = unname(drop(X %*% b)), mean_se = unname(mean_se),
      new_upper = unname(drop(X %*% b) + qt(0.95, df) * sqrt(mean_se^2 + s$sigma^2))))
}

lines <- vapply(seq_len(as.integer(commandArgs(TRUE)[1])), function(i)
  toJSON(problem(i), digits = I(13), na = "null", null = "null"), "")
cat("[", paste(lines, collapse = ",\n"), "]\n", sep = "")
