//! Builds the command that a release ships. The compiler is guided by a profile of a training run.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{Run, Shell};

/// Lays out each function so that its usual path lies together in the instruction cache.
const BLOCK_PLACEMENT: &str = "-Cllvm-args=-enable-ext-tsp-block-placement";

/// Writes the program to target/command/. It must be able to run on this machine, which is the default `target`.
pub fn build(shell: &Shell, target: Option<&str>) -> Result<()> {
    let host = shell.output("rustc", &["--print", "host-tuple"]).context("rustc did not run")?;
    let target = target.unwrap_or(&host);
    let profdata = llvm_profdata(shell)?;
    let folder = shell.root.join("target/command");
    let (counts, profile) = (folder.join("counts"), folder.join("merged.profdata"));
    if counts.exists() {
        fs::remove_dir_all(&counts)?;
    }

    let counting = compile(shell, target, &folder, &[&format!("-Cprofile-generate={}", counts.display())])?;
    shell.command("node")?.arg("tests/browser/bench/training.mjs").arg(counting).run()?;
    shell.command(profdata)?.args(["merge", "--output"]).arg(&profile).arg(&counts).run()?;
    let optimised =
        compile(shell, target, &folder, &[&format!("-Cprofile-use={}", profile.display()), BLOCK_PLACEMENT])?;

    fs::copy(optimised, folder.join(format!("podcalc{EXE_SUFFIX}")))?;
    Ok(())
}

fn compile(shell: &Shell, target: &str, folder: &Path, flags: &[&str]) -> Result<PathBuf> {
    // With `--target`, the flags do not reach build scripts, whose runs would count in the profile.
    shell
        .command("cargo")?
        .args(["build", "--release", "--locked", "--package", "podcalc", "--target", target, "--target-dir"])
        .arg(folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .run()?;
    Ok(folder.join(target).join("release").join(format!("podcalc{EXE_SUFFIX}")))
}

/// The toolchain's own, because the format of the counts changes with LLVM.
fn llvm_profdata(shell: &Shell) -> Result<PathBuf> {
    shell.run("rustup component add llvm-tools")?;
    let libraries = shell.output("rustc", &["--print", "target-libdir"]).context("rustc did not run")?;
    Ok(Path::new(&libraries).with_file_name("bin").join(format!("llvm-profdata{EXE_SUFFIX}")))
}
