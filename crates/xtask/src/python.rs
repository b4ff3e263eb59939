//! Lints the oracle, with pinned tools in a Python environment of their own.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};

const ORACLE: &str = "tests/oracle";
const PYTHON: &str = "python=3.11";

pub fn lint(shell: &Shell) -> Result<()> {
    let (oracle, prefix) = (shell.root.join(ORACLE), shell.tools.join("python"));
    install(shell, &prefix, &oracle.join("requirements-lint.txt"))?;
    for (tool, args) in [("ruff", &["check"][..]), ("ruff", &["format", "--check"]), ("mypy", &[])] {
        shell.command(prefix.join("bin").join(tool))?.args(args).current_dir(&oracle).run()?;
    }
    Ok(())
}

/// Installs the tools, unless they were installed from these very pins.
fn install(shell: &Shell, prefix: &Path, requirements: &Path) -> Result<()> {
    let (pins, python, stamp) = (fs::read(requirements)?, prefix.join("bin/python"), prefix.join(".installed-from"));
    // A venv only links to its Python, which an upgrade can take away.
    if python.exists() && fs::read(&stamp).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    create_environment(shell, prefix)?;
    shell
        .command(python)?
        .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement"])
        .arg(requirements)
        .run()?;
    Ok(fs::write(stamp, pins)?)
}

fn create_environment(shell: &Shell, prefix: &Path) -> Result<()> {
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    // Debian's python3 comes without ensurepip, and so makes no venv that has pip.
    if shell.output("python3", &["-c", "import ensurepip, sys; assert sys.version_info >= (3, 11)"]).is_some() {
        return shell.command("python3")?.args(["-m", "venv"]).arg(prefix).run();
    }
    shell
        .command("micromamba")
        .context("linting needs Python 3.11 or later with venv (on Debian, python3-venv), or else micromamba")?
        .args(["create", "-yq", "-c", "conda-forge", "-p"])
        .arg(prefix)
        .args([PYTHON, "pip"])
        .run()
}
