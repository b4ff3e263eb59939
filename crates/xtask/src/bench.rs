//! Builds for release, and runs the benchmarks in tests/browser/bench.

use anyhow::Result;

use crate::browser::Browser;
use crate::shell::{Run, Shell};
use crate::test::BROWSER_TESTS;

pub fn run(shell: &Shell, groups: &[String]) -> Result<()> {
    crate::dist::run(shell)?;
    crate::setup::npm_packages(shell, BROWSER_TESTS)?;
    shell.run("cargo build --release --locked --package podcalc")?;
    shell
        .command("node")?
        .arg("tests/browser/bench/main.mjs")
        .args(groups)
        .env("CHROME", Browser::find(shell)?.chrome)
        .run()
}
