//! `podcalc FILE`: analyses the input, prints it in the chosen format, and decides the exit status.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use podcalc_core::facts::{Keeps, Reader};
use podcalc_core::report::Severity;
use podcalc_core::{Analysis, Analyzer};
use podcalc_view::{Notice, export};

use crate::args::{Args, Level, Output};
use crate::inputs::Inputs;
use crate::{ExitStatus, gate, markdown, terminal, text};

pub fn run(args: &Args) -> Result<ExitStatus, String> {
    let options = args.options()?;
    let cluster = Inputs::read_cluster(&args.settings, &args.paths)?;
    let inputs = Inputs::read(&args.paths, &args.settings)?;
    // Programs are offered no fixes.
    let keeps = Keeps { for_next_reading: false, for_fixes: !matches!(args.output, Output::Json | Output::Csv) };
    let reading = inputs.parse(&mut Reader::new(keeps), &cluster, &[], &options);
    let unread_files = inputs.unread_files_with(&cluster);
    let counts = &reading.inventory().objects_by_source;
    let empty_arguments =
        if args.fail_on.is_some() { gate::empty_arguments(&cluster, &inputs, counts) } else { Vec::new() };
    // The texts can be large, and the analysis does not need them.
    drop((cluster, inputs));
    // Freeing a large analysis piece by piece would only delay the exit.
    let mut analyzer = ManuallyDrop::new(Analyzer::default());
    let analysis = ManuallyDrop::new(reading.analyze(&mut analyzer, &options));

    let notices = if args.explain || matches!(args.output, Output::Github) {
        podcalc_view::notices(&analysis, usize::MAX)
    } else {
        podcalc_view::notices_without_suggestions(&analysis)
    };
    match args.output {
        Output::Table => terminal::print(&text::render(&analysis, &notices, args)?)?,
        Output::Json => terminal::print_with(|out| write_json(out, &analysis))?,
        Output::Markdown => terminal::print(&markdown::render(&analysis, args, &unread_files)?)?,
        Output::Csv => print_csv(&analysis, &notices, &unread_files)?,
        Output::Github => terminal::print(&export::github(&notices))?,
    }

    // The error already says why an argument gave no object.
    if notices.iter().any(is_reading_error) {
        return Ok(ExitStatus::Unreadable);
    }
    for message in &empty_arguments {
        terminal::print_error(message);
    }
    if !unread_files.is_empty() || !empty_arguments.is_empty() {
        return Ok(ExitStatus::Unreadable);
    }
    if args.fail_on.is_some_and(|level| reaches(level, &notices)) {
        return Ok(ExitStatus::Failed);
    }
    if args.fail_on.is_some()
        && let Some(refusal) = notices.iter().find(|notice| notice.is_refusal)
    {
        let place = text::place(&refusal.location);
        terminal::print_error(&format!(
            "--fail-on counts the warning at {place} as an error, because Kubernetes refuses that object."
        ));
        return Ok(ExitStatus::Failed);
    }
    Ok(ExitStatus::Success)
}

/// Streams the report, which for a whole cluster would be large as one string.
fn write_json(out: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &export::json(analysis))?;
    writeln!(out)
}

/// A CSV has no place for diagnostics and findings, so they go to standard error.
fn print_csv(analysis: &Analysis, notices: &[Notice], unread_files: &[String]) -> Result<(), String> {
    terminal::print_to_stderr(&text::warnings_and_errors(notices));
    if let Some(left_out) = export::left_out(analysis, unread_files) {
        terminal::print_error(&format!("this CSV is incomplete. {left_out}"));
    }
    terminal::print(&export::csv(analysis))
}

/// A notice without a rule is a diagnostic.
fn is_reading_error(notice: &Notice) -> bool {
    notice.rule.is_none() && notice.severity == Severity::Error
}

fn reaches(level: Level, notices: &[Notice]) -> bool {
    notices.iter().any(|notice| notice.severity >= level.severity())
}
