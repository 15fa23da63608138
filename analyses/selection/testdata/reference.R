# Writes reference.json. Run in this folder: Rscript reference.R [rounds]
source("../../model/testdata/problems.R")
set.seed(2)

# Labels name their variables in alphabetical order, since R's order changes as terms leave.
canonical <- function(labels) I(sort(vapply(strsplit(labels, ":"), function(v) paste(sort(v), collapse = ":"), "")))
terms_of <- function(m) labels(terms(m))

refit <- function(m, labels) update(m, reformulate(c(attr(terms(m), "intercept"), labels), "y"))

by_step <- function(full, by, search, keep) {
  criterion <- if (by == "aic") AIC else BIC
  lower <- refit(full, keep)
  m <- step(if (search == "forward") lower else full, list(lower = formula(lower), upper = formula(full)),
    direction = search, k = if (by == "aic") 2 else log(nobs(full)), trace = 0)
  list(terms = canonical(terms_of(m)), path = I(m$anova$AIC - tail(m$anova$AIC, 1) + criterion(m)))
}

by_p <- function(full, search, keep) {
  m <- if (search == "forward") refit(full, keep) else full
  path <- numeric()
  repeat {
    scope <- if (search == "forward") add.scope(m, formula(full)) else setdiff(drop.scope(m), keep)
    if (length(scope) == 0) break
    p <- (if (search == "forward") add1 else drop1)(m, scope, test = "F")[-1, "Pr(>F)"]
    best <- if (search == "forward") which.min(p) else which.max(p)
    if ((p[best] <= 0.05) != (search == "forward")) break
    path <- c(path, p[best])
    m <- update(m, paste(". ~ .", if (search == "forward") "+" else "-", scope[best]))
  }
  list(terms = canonical(terms_of(m)), path = I(path))
}

by_robust_p <- function(m) {
  path <- numeric()
  while (length(scope <- drop.scope(m)) > 0) {
    p <- vapply(scope, function(term) {
      columns <- attr(model.matrix(m), "assign") == match(term, terms_of(m))
      rows <- diag(length(columns))[columns, , drop = FALSE]
      car::linearHypothesis(m, rows, vcov. = sandwich::vcovHC(m, "HC3"))[2, "Pr(>F)"]
    }, 0)
    if (max(p) <= 0.05) break
    path <- c(path, max(p))
    m <- update(m, paste(". ~ . -", scope[which.max(p)]))
  }
  list(terms = canonical(terms_of(m)), path = I(path))
}

by_brute_force <- function(full, by, keep) {
  labels <- terms_of(full)
  variables <- strsplit(labels, ":")
  inside <- outer(variables, variables, Vectorize(function(inner, outer) all(inner %in% outer)))
  subsets <- as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), length(labels))))
  allowed <- apply(subsets, 1, function(s) {
    all(keep %in% labels[s]) && !any(inside[!s, s]) && (any(s) || attr(terms(full), "intercept") == 1)
  })
  subsets <- subsets[allowed, ]
  values <- apply(subsets, 1, function(s) (if (by == "aic") AIC else BIC)(refit(full, labels[s])))
  list(path = I(unname(tapply(values, rowSums(subsets), min))))
}

cases <- function(formula, d, weighted = FALSE, keep = character(), only = c("backward", "forward", "both", "all", "p")) {
  full <- fit_lm(formula, d, weighted)
  case <- function(by, search, result, se = "classical") {
    list(c(list(formula = formula, weighted = weighted, keep = I(keep), by = by, search = search, se = se), result))
  }
  all <- list()
  for (by in c("aic", "bic")) for (search in setdiff(only, "p")) {
    all <- c(all, case(by, search, if (search == "all") by_brute_force(full, by, keep) else by_step(full, by, search, keep)))
  }
  if ("p" %in% only) {
    for (search in c("backward", "forward")) all <- c(all, case("p", search, by_p(full, search, keep)))
    if (length(keep) == 0) all <- c(all, case("p", "backward", by_robust_p(full), "hc3"))
  }
  all
}

write_reference(replicate(2 * rounds(), simplify = FALSE, {
  d <- problem_data(45)
  d$sum <- d$a + d$b
  list(data = d, cases = c(
    cases("y ~ a + b + c + d + e + g + h", d),
    cases("y ~ a * b + a * g + c * h", d, weighted = TRUE),
    cases("y ~ a * b + c + d + g", d, keep = c("d", "g")),
    cases("y ~ 0 + a + b + c + g", d, keep = "c"),
    # step() judges a drop by the columns of the current coding, so only brute force is right here.
    cases("y ~ 0 + g + h + a + b + c", d, only = "all"),
    cases("y ~ a:g + a:h + b + c", d, only = "all"),
    cases("y ~ a + b + c + sum + g", d, only = c("backward", "all"))
  ))
}))
