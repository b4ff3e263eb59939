//! Lines and tables that are safe to print, whatever names the input holds.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::iter::repeat_n;

use podcalc_view::export::inert;
use unicode_width::UnicodeWidthStr;

/// The longest name that Kubernetes takes fits. A longer cell juts out, so that one cannot inflate every row.
const WIDEST_COLUMN: usize = 256;
const COLUMN_GAP: usize = 2;
const NOTE_INDENT: usize = 4;

pub fn print(text: &str) -> Result<(), String> {
    print_with(|out| out.write_all(text.as_bytes()))
}

pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => Ok(()),
        // A reader such as `head` may stop early.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(format!("cannot write the report: {error}")),
    }
}

/// One line on standard error, after the command's name.
pub fn print_error(message: &str) {
    print_to_stderr(&format!("podcalc: {}\n", inert(message)));
}

/// For the text of a [`Screen`], which is safe to print already.
pub fn print_to_stderr(text: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(text.as_bytes());
}

#[derive(Default)]
pub struct Screen(String);

/// A table's row, with lines to put under it.
pub struct AnnotatedRow {
    pub cells: Vec<String>,
    pub notes: Vec<String>,
}

impl Screen {
    pub fn line(&mut self, indent: usize, text: impl Display) {
        self.inert_line(indent, &inert(&text.to_string()));
    }

    fn inert_line(&mut self, indent: usize, text: &str) {
        let text = text.trim_end();
        if !text.is_empty() {
            self.0.extend(repeat_n(' ', indent));
        }
        self.0 += text;
        self.0.push('\n');
    }

    pub fn lines(&mut self, indent: usize, lines: impl IntoIterator<Item = impl Display>) {
        for line in lines {
            self.line(indent, line);
        }
    }

    /// One blank line, except at the top.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn table(&mut self, indent: usize, rows: impl IntoIterator<Item = Vec<String>>) {
        let rows = rows.into_iter().map(|cells| AnnotatedRow { cells, notes: Vec::new() });
        self.annotated_table(indent, rows.collect());
    }

    pub fn annotated_table(&mut self, indent: usize, mut rows: Vec<AnnotatedRow>) {
        // Escaping makes a cell wider, so it has to come before measuring.
        for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
            if let Cow::Owned(escaped) = inert(cell) {
                *cell = escaped;
            }
        }
        let widths = column_widths(&rows);
        for row in &rows {
            self.inert_line(indent, &padded(&row.cells, &widths));
            self.lines(indent + NOTE_INDENT, &row.notes);
        }
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

fn column_widths(rows: &[AnnotatedRow]) -> Vec<usize> {
    let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(&row.cells) {
            *width = width_of(cell).clamp(*width, WIDEST_COLUMN);
        }
    }
    widths
}

/// Of a cell that is inert already, and so has no control character.
fn width_of(cell: &str) -> usize {
    if cell.is_ascii() { cell.len() } else { cell.width() }
}

fn padded(cells: &[String], widths: &[usize]) -> String {
    let mut line = String::with_capacity(widths.iter().map(|width| width + COLUMN_GAP).sum());
    for (cell, width) in cells.iter().zip(widths) {
        line += cell;
        line.extend(repeat_n(' ', width.saturating_sub(width_of(cell)) + COLUMN_GAP));
    }
    line
}

/// The cells of a table's row, from anything that can be displayed.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
