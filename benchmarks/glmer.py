"""Our fitter beside lme4's glmer with its default settings: CPU time from columns to estimates and standard errors.

python -m benchmarks.glmer            3,000 rows
python -m benchmarks.glmer 100000     glmer then takes many minutes
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from alternant.stats.design import build_design
from alternant.stats.fit import fit_design
from alternant.stats.formula import parse_formula
from alternant.tables import write_table
from benchmarks.simulated import FORMULA, datives

SCRIPT = f"""
suppressMessages(library(lme4))
data <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
time <- system.time(model <- glmer({FORMULA}, data, binomial))
cat(sum(time[1:2]), logLik(model), coef(summary(model))[, 1:2])
"""


def main(rows: int) -> None:
    columns = datives(rows)
    started = process_time()
    fit = fit_design(build_design(parse_formula(FORMULA), columns))
    estimates, errors = fit.coefficients()
    ours = process_time() - started
    print(f"{rows:,} rows, {FORMULA}\nAlternant: {ours:.3f} s", flush=True)

    with TemporaryDirectory() as folder:
        data, script = Path(folder, "data.csv"), Path(folder, "fit.R")
        write_table(
            data, columns, (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        )
        script.write_text(SCRIPT)
        printed = subprocess.run(["Rscript", script, data], check=True, stdout=subprocess.PIPE, text=True).stdout
    theirs, log_likelihood, *table = map(float, printed.split())
    their_estimates, their_errors = np.reshape(table, (2, -1))
    print(f"glmer: {theirs:.1f} s, which is {theirs / ours:.0f} times as long")
    print(f"Largest difference in an estimate: {np.abs(estimates - their_estimates).max():.4f}")
    print(f"Largest difference in a standard error: {np.abs(errors / their_errors - 1).max():.2%}")
    print(f"Our log-likelihood minus glmer's: {fit.solution.log_likelihood - log_likelihood:+.4f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
