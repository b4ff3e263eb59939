//! Gets the tools that build the page. It needs only rustup and Node, and uses micromamba if it is there.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, Shell};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.21.14";
const BINARYEN_VERSION: &str = "121";

pub fn for_page(shell: &Shell) -> Result<()> {
    ensure!(shell.find("npm").is_some(), "podcalc needs Node.js 20 or later, with npm");
    wasm_target(shell)?;
    npm_packages(shell, "web")?;

    let has_trunk = || shell.output("trunk", &["--version"]).is_some_and(|version| version.contains(" 0.21."));
    let has_wasm_opt = || {
        let version =
            shell.output("wasm-opt", &["--version"]).and_then(|text| text.split(' ').nth(2)?.parse::<u32>().ok());
        version >= BINARYEN_VERSION.parse().ok()
    };
    if !(has_trunk() && has_wasm_opt()) && shell.find("micromamba").is_some() {
        // Ready-built, where compiling Trunk takes minutes and npm's wasm-opt runs five times slower.
        let packages = [format!("trunk={TRUNK_VERSION}"), format!("binaryen={BINARYEN_VERSION}")];
        let created = shell
            .command("micromamba")?
            .args(["create", "-yq", "-c", "conda-forge", "-p"])
            .arg(shell.tools.join("conda"))
            .args(packages)
            .run();
        if let Err(error) = created {
            eprintln!("{error}, so cargo and npm will be tried");
        }
    }
    if !has_trunk() {
        cargo_install(shell, "trunk", TRUNK_VERSION, &["--locked"])?;
    }
    if !has_wasm_opt() {
        let prefix = shell.tools.join("npm");
        fs::create_dir_all(&prefix)?;
        shell
            .command("npm")?
            .args(["install", &format!("binaryen@{BINARYEN_VERSION}"), "--prefix"])
            .arg(prefix)
            .run()?;
    }
    let version = locked_version(shell, "wasm-bindgen")?;
    if shell.output("wasm-bindgen", &["--version"]).is_none_or(|text| text.split(' ').nth(1) != Some(&version)) {
        cargo_install(shell, "wasm-bindgen-cli", &version, &[])?;
    }
    Ok(())
}

fn wasm_target(shell: &Shell) -> Result<()> {
    let libraries = shell.output("rustc", &["--print", "target-libdir", "--target", WASM_TARGET]);
    if libraries.is_some_and(|folder| Path::new(&folder).exists()) {
        return Ok(());
    }
    shell
        .run(&format!("rustup target add {WASM_TARGET}"))
        .context("the wasm target is missing. Without rustup, conda-forge has rust-std-wasm32-unknown-unknown")
}

/// A debug build of a tool compiles several times faster, and is quick enough.
fn cargo_install(shell: &Shell, name: &str, version: &str, flags: &[&str]) -> Result<()> {
    eprintln!("Compiling {name}. This takes a few minutes, once.");
    shell
        .command("cargo")?
        .args(["install", name, "--version", version, "--debug", "--root"])
        .arg(shell.tools.join("cargo"))
        .args(flags)
        .run()
}

fn locked_version(shell: &Shell, package: &str) -> Result<String> {
    let lock = fs::read_to_string(shell.root.join("Cargo.lock"))?;
    let line = lock.lines().skip_while(|line| *line != format!("name = \"{package}\"")).nth(1);
    Ok(line.and_then(|line| line.split('"').nth(1)).with_context(|| format!("Cargo.lock has no {package}"))?.into())
}

/// Installs a folder's packages, unless they were installed from this very lock file.
pub fn npm_packages(shell: &Shell, folder: &str) -> Result<()> {
    let folder = shell.root.join(folder);
    let lock = fs::read(folder.join("package-lock.json"))?;
    let stamp = folder.join("node_modules/.installed-from");
    if fs::read(&stamp).ok().as_ref() != Some(&lock) {
        shell.command("npm")?.arg("ci").current_dir(&folder).run()?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}
