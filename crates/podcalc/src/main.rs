//! The `podcalc` command.

mod args;
#[cfg(test)]
mod extremes;
mod files;
mod gate;
mod output;
mod terminal;
mod text;

use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::compare::Comparison;
use podcalc_view::export;

use args::{Args, Command, DiffArgs, DiffOutput, Output};
use files::Input;

/// A cluster is millions of small values. The system's allocator scatters them, and slows down as they grow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A finding is as bad as `--fail-on` asks.
const FAILED: u8 = 1;
/// The input could not be read, or the call is wrong.
const UNREADABLE: u8 = 2;

fn main() -> ExitCode {
    let args = Args::parse();
    let status = match &args.command {
        Some(Command::Diff(args)) => diff(args),
        None => show(&args),
    };
    ExitCode::from(status.unwrap_or_else(|message| {
        terminal::complain(&format!("podcalc: {message}"));
        UNREADABLE
    }))
}

/// What could be read, and a message for each file that could not.
fn read(paths: &[PathBuf]) -> Result<(Vec<Input>, Vec<String>), String> {
    let (inputs, mut failures) = files::read(paths);
    let fatal = failures.pop_if(|_| inputs.is_empty());
    failures.iter().for_each(|failure| terminal::complain(&format!("podcalc: {failure}")));
    fatal.map_or(Ok((inputs, failures)), Err)
}

fn analyze(inputs: &[Input], options: &Options) -> Analysis {
    Analyzer::default().analyze(&inputs.iter().map(Input::source).collect::<Vec<Source<'_>>>(), options)
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the report: {error}")),
        _ => Ok(()),
    }
}

fn show(args: &Args) -> Result<u8, String> {
    let mut options = args.settings.options()?;
    if args.load {
        options.scenario.load.get_or_insert_default();
    }
    let (inputs, unread_files) = read(&args.paths)?;
    // Freeing a large one piece by piece would only delay the exit.
    let analysis = ManuallyDrop::new(analyze(&inputs, &options));
    let empty_arguments = if args.fail_on.is_some() { gate::empty_arguments(&inputs, &analysis) } else { Vec::new() };
    drop(inputs);
    let notices = podcalc_view::notices(&analysis, usize::MAX);
    let text = match args.output {
        Output::Json => {
            print(|out| serde_json::to_writer_pretty(out, &export::json(&analysis)).map_err(io::Error::from))?;
            "\n".into()
        }
        Output::Csv => {
            text::notices(&notices).lines().for_each(terminal::complain);
            if let Some(left_out) = export::left_out(&analysis, &unread_files) {
                terminal::complain(&format!("podcalc: this CSV is incomplete. {left_out}"));
            }
            export::csv(&analysis)
        }
        Output::Markdown => output::markdown(&analysis, args, &options, &unread_files)?,
        Output::Github => export::github(&notices),
        Output::Table => text::render(&analysis, &notices, args, &options)?,
    };
    print(|out| out.write_all(text.as_bytes()))?;

    let has = |is_finding: bool, severity| {
        notices.iter().any(|notice| notice.rule.is_some() == is_finding && notice.severity >= severity)
    };
    // An error already says why nothing was read.
    if has(false, Severity::Error) {
        return Ok(UNREADABLE);
    }
    empty_arguments.iter().for_each(|message| terminal::complain(&format!("podcalc: {message}")));
    Ok(match args.fail_on {
        _ if !unread_files.is_empty() || !empty_arguments.is_empty() => UNREADABLE,
        Some(level) if has(true, level.severity()) || has(false, level.severity()) => FAILED,
        _ => 0,
    })
}

fn diff(args: &DiffArgs) -> Result<u8, String> {
    let options = args.settings.options()?;
    let mut old_options = options.clone();
    old_options.kubernetes = args.from.or(options.kubernetes);
    let old = read(std::slice::from_ref(&args.old))?;
    let new = args.new.as_ref().map(|path| read(std::slice::from_ref(path))).transpose()?;
    let new = new.as_ref().unwrap_or(&old);
    let analyses = [analyze(&old.0, &old_options), analyze(&new.0, &options)];

    let errors: Vec<_> = analyses
        .iter()
        .flat_map(|analysis| podcalc_view::notices(&analysis, 0))
        .filter(|notice| notice.severity == Severity::Error)
        .collect();
    text::notices(&errors).lines().for_each(terminal::complain);
    let text = match args.output {
        DiffOutput::Table => text::comparison(&Comparison::between(&analyses[0].report(), &analyses[1].report())),
        DiffOutput::Markdown => export::comparison(analyses.each_ref(), [&old.1, &new.1]),
    };
    print(|out| out.write_all(text.as_bytes()))?;
    Ok(if old.1.is_empty() && new.1.is_empty() && errors.is_empty() { 0 } else { UNREADABLE })
}
