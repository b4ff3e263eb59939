//! Every check, quickest first.

use std::fs;

use anyhow::Result;

use crate::browser::Browser;
use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, Shell};

pub const BROWSER_TESTS: &str = "tests/browser";

pub fn run(shell: &Shell) -> Result<()> {
    setup::for_page(shell)?;
    setup::npm_packages(shell, BROWSER_TESTS)?;
    lint(shell)?;
    shell.run("cargo test --workspace --locked")?;

    let browser = Browser::find(shell)?;
    shell
        .command("cargo")?
        .args(["test", "--package", "podcalc-wasm", "--target", WASM_TARGET])
        .env("CHROMEDRIVER", &browser.driver)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", browser.write_webdriver_json(shell)?)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "600")
        .run()?;

    crate::dist::run(shell)?;
    let mut files: Vec<_> = fs::read_dir(shell.root.join(BROWSER_TESTS))?.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    files.sort();
    shell
        .command("node")?
        .args(["--test", "--test-concurrency=1", "--test-reporter=spec"])
        .args(files)
        .env("CHROME", &browser.chrome)
        .env("FIREFOX", Browser::firefox(shell)?)
        .run()
}

fn lint(shell: &Shell) -> Result<()> {
    shell.run("cargo fmt --all --check")?;
    crate::python::lint(shell)?;
    shell.run("cargo clippy --workspace --all-targets --locked -- -D warnings")?;
    // Its tests compile only for wasm.
    shell.run(&format!("cargo clippy --package podcalc-wasm --all-targets --target {WASM_TARGET} -- -D warnings"))?;
    shell.run("cargo fmt --manifest-path tests/fuzz/Cargo.toml --check")?;
    shell.run("cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir target --no-default-features --locked -- -D warnings")?;
    shell.run("web/node_modules/.bin/tsc --project web")?;
    for folder in ["web", BROWSER_TESTS] {
        shell
            .command(shell.root.join("web/node_modules/.bin/biome"))?
            .args(["ci", "--error-on-warnings"])
            .current_dir(shell.root.join(folder))
            .run()?;
    }
    Ok(())
}
