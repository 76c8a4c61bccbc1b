# Usage: Rscript outliertree.R FILE.csv. Prints the best time of outliertree's default search.
data <- read.csv(commandArgs(TRUE)[1], na.strings = "", stringsAsFactors = TRUE)
data$id <- NULL
data <- data[, colSums(!is.na(data)) > 0]
# outliertree refuses a numeric column with fewer than three values.
few <- vapply(data, function(x) is.numeric(x) && length(unique(na.omit(x))) < 3, NA)
data[few] <- lapply(data[few], factor)
once <- function() {
  system.time(outliertree::outlier.tree(data, save_outliers = TRUE, outliers_print = 0, nthreads = 1))[[3]]
}
first <- once()
cat(if (first > 2) first else min(first, once(), once()))
