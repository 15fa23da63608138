# Writes reference.json: Rscript reference.R, in this folder.
# Each posterior of y ~ x is integrated by brute force, on a grid over both coefficients and log sigma.
set.seed(1)
simulate <- function(n) {
  x <- round(rnorm(n, 5, 2), 2)
  w <- sample(c(0.5, 1, 3), n, TRUE)
  data.frame(x, w, y = round(1 + 0.6 * x + rt(n, 5) / sqrt(w), 2))
}
small <- simulate(20)
large <- simulate(300)

integrate_grid <- function(d, intercept = TRUE, df = Inf, log_prior = function(a, b, s) 0, reach = 2) {
  x <- if (intercept) cbind(1, d$x) else cbind(d$x)
  n <- nrow(x)
  fit <- lm.wfit(x, d$y, d$w)
  z <- seq(-11, 11, by = 0.25)
  log_scale <- log(sum(d$w * fit$residuals^2) / n) / 2 + reach * seq(-1, 1, by = 0.025)
  grid <- as.matrix(expand.grid(c(list(log_scale), rep(list(z), ncol(x)))))
  s <- exp(grid[, 1])
  beta <- sweep(s * grid[, -1] %*% chol(solve(crossprod(x * sqrt(d$w)))), 2, fit$coefficients, "+")
  a <- if (intercept) beta[, 1] else 0
  b <- beta[, ncol(x)]
  row_lik <- function(i) dt((d$y[i] - a - b * d$x[i]) * sqrt(d$w[i]) / s, df, log = TRUE) + log(sqrt(d$w[i]) / s)
  total <- Reduce(function(sum, i) sum + row_lik(i), seq_len(n), 0)
  log_mass <- total + log_prior(a, b, s) + (ncol(x) + 1) * log(s)
  p <- exp(log_mass - max(log_mass))
  p <- p / sum(p)

  variance <- function(v) sum(p * (v - sum(p * v))^2)
  moments <- function(v) c(sum(p * v), sqrt(variance(v)))
  log_mean_exp <- function(v) matrixStats::logSumExp(v + log(p))
  waic <- function(v) -2 * log_mean_exp(v) + 2 * variance(v)
  rows <- sapply(seq_len(n), function(i) {
    v <- row_lik(i)
    c(waic(v), 2 * log_mean_exp(-v))
  })
  noise <- s^2 * if (is.finite(df)) df / (df - 2) else 1
  explained <- b^2 * sum(d$w * (d$x - weighted.mean(d$x, d$w))^2) / n
  r2 <- explained / (explained + noise)
  at <- moments(a + 9 * b)
  list(
    Slope = moments(b), Sigma = moments(s), R2 = moments(r2), Multiple = moments(sqrt(r2)),
    Mean = at, New = c(at[1], sqrt(at[2]^2 + sum(p * noise))), Product = moments(b * s * r2),
    Residual = d$y[1] - sum(p * (a + b * d$x[1])), WAIC = sum(rows[1, ]), LOO = rows[2, ], JointWAIC = waic(total)
  )
}

jsonlite::write_json(list(Small = as.list(small), Large = as.list(large), Cases = list(
  flat = integrate_grid(small),
  jeffreys = integrate_grid(small, log_prior = function(a, b, s) -log(s)),
  no_intercept = integrate_grid(small, intercept = FALSE),
  half_normal = integrate_grid(small, log_prior = function(a, b, s) {
    dnorm(a, 0, 2, TRUE) + dnorm(b, 0.3, 0.2, TRUE) + dnorm(s, 0, 0.5, TRUE)
  }),
  half_cauchy = integrate_grid(small, log_prior = function(a, b, s) dnorm(b, 0.3, 0.2, TRUE) + dcauchy(s, 0, 1, TRUE)),
  exponential = integrate_grid(small, log_prior = function(a, b, s) dexp(s, 5, TRUE)),
  student = integrate_grid(small, df = 4),
  student_prior = integrate_grid(small, df = 5, log_prior = function(a, b, s) dnorm(b, 0.3, 0.2, TRUE) + dexp(s, 5, TRUE)),
  student_large = integrate_grid(large, df = 4, reach = 0.7, log_prior = function(a, b, s) {
    dnorm(b, 0.5, 0.05, TRUE) + dnorm(s, 0, 0.5, TRUE)
  })
)), "reference.json", digits = 12, auto_unbox = TRUE)
