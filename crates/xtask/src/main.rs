//! `cargo xtask`: each task first gets whatever tools it lacks.

mod bench;
mod browser;
mod command;
mod dist;
mod lint;
mod python;
mod setup;
mod shell;
mod test;
mod trunk;

use std::env;
use std::process::ExitCode;

use anyhow::{Result, bail};

use shell::{Run, Shell};
use trunk::Profile;

const USAGE: &str = "\
cargo xtask serve [--port N]     serve a quick build of the page on loopback, and rebuild it on change
cargo xtask test                 run the linters and every test
cargo xtask test STAGE [NAME]    run one stage: lint, rust, wasm or browser. NAME is a test file or part of a test's name
cargo xtask test browser --quick [NAME]
                                 run browser tests on the quick build
cargo xtask bench [GROUP...]     measure speed and size: engine, page, command, limits
cargo xtask dist                 write the site, the single file and the npm tarball to dist/
cargo xtask command [TARGET]     write the command, as a release ships it, to target/command/
cargo xtask setup                only get the tools, and print where they are";

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match run(&args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Result<()> {
    let shell = Shell::new()?;
    match args {
        ["serve", trunk_args @ ..] => serve(&shell, trunk_args),
        ["test"] => test::everything(&shell),
        ["test", "lint"] => lint::run(&shell),
        ["test", "rust", rest @ ..] => test::rust(&shell, test_name(rest)?),
        ["test", "wasm", rest @ ..] => test::wasm(&shell, test_name(rest)?),
        ["test", "browser", "--quick", rest @ ..] | ["test", "browser", rest @ .., "--quick"] => {
            test::browser(&shell, Profile::Quick, test_name(rest)?)
        }
        ["test", "browser", rest @ ..] => test::browser(&shell, Profile::Release, test_name(rest)?),
        ["bench", groups @ ..] => bench::run(&shell, groups),
        ["dist"] => dist::build(&shell, Profile::Release),
        ["command"] => command::build(&shell, None),
        ["command", target] => command::build(&shell, Some(target)),
        ["setup"] => get_tools(&shell),
        _ => bail!("choose a task:\n{USAGE}"),
    }
}

fn test_name<'a>(args: &[&'a str]) -> Result<Option<&'a str>> {
    match args {
        [] => Ok(None),
        [name] if !name.starts_with('-') => Ok(Some(name)),
        _ => bail!("a stage takes one name. Put quotes around a name that has spaces.\n{USAGE}"),
    }
}

fn serve(shell: &Shell, trunk_args: &[&str]) -> Result<()> {
    setup::for_page(shell)?;
    trunk::command(shell, "serve", Profile::Quick)?.args(["--dist", "target/serve"]).args(trunk_args).run()
}

fn get_tools(shell: &Shell) -> Result<()> {
    setup::for_page(shell)?;
    println!("For plain `trunk serve`, add this to PATH: {}", shell.tools_path()?.display());
    Ok(())
}
