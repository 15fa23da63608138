# R's tail probabilities: Rscript reference.R > reference.txt
# Each line is a function's name, three arguments and the result.
emit <- function(name, f, x, a = 0, b = 0) {
  grid <- expand.grid(x = x, a = a, b = b)
  value <- mapply(f, grid$x, grid$a, grid$b)
  cat(sprintf("%s %.17g %g %g %.17g\n", name, grid$x, grid$a, grid$b, value)[value > 1e-300], sep = "")
}
df <- c(1, 2, 3.5, 29, 31, 363, 1e4, 1e7)
emit("normal", function(x, a, b) pnorm(x), c(-37, -9, -1, 0, 2))
emit("t", function(x, a, b) pt(x, a), c(-1e100, -1e4, -30, -8, -1.8, -1.7, -0.5, -1e-9, 0, 2.5), df)
emit("f", function(x, a, b) pf(x, a, b, lower.tail = FALSE), c(0.01, 1, 1.3, 4, 300), c(1, 4, 199), c(2, 42, 1e6))
emit("chisq_upper", function(x, a, b) pchisq(x, a, lower.tail = FALSE), c(0.001, 1, 5, 30, 400, 10300, 1.001e7), df)
emit("chisq", function(x, a, b) pchisq(x, a), c(0.001, 1, 30, 9000, 0.999e7), df)
