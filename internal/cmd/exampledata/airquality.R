write.csv(datasets::airquality, "configs/data/airquality.csv", row.names = FALSE, quote = FALSE)
